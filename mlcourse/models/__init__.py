"""The estimators: the algorithms of the lessons, made ready for real data.

They check their inputs, scale them, solve stably where the textbook formula would lose its
digits, search beyond the first answer, and follow scikit-learn's conventions.
"""
