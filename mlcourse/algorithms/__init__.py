"""What the lessons teach, one topic to a file, in the notation of the text.

X is an m × n matrix with one example in each row, and y holds the m targets. Each function
reads like its equation, and a training loop is a generator that yields a state at each step.
What real data needs beyond the textbook is in `mlcourse.models`.
"""
