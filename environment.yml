# For conda and mamba. Run it from this folder, which the last line installs.
name: mlcourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - pip
  # conda-forge's matplotlib, pandas and JupyterLab do not yet solve for this Python.
  - pip:
      - --editable .[test]
