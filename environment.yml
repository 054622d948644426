# The same environment for conda, Windows and Binder. Whatever can change a result is pinned to the
# version in constraints.txt; the rest follows pyproject.toml.
name: lexlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - babel>=2.14
  - beautifulsoup4>=4.13
  - filelock>=3.12
  - ipykernel>=6.29
  - ipython>=8.20
  - joblib>=1.4
  - jupyter_client>=8.6
  - jupyterlab>=4.2
  - langcodes>=3.4
  - llvmlite==0.50.0
  - matplotlib-base==3.11.2
  - nbformat>=5.10
  - nltk==3.10.3
  - numba==0.68.0
  - numpy==2.4.6
  - openpyxl>=3.1
  - optuna==4.8.0
  - pandas==3.0.6
  - papermill==2.7.0
  - platformdirs>=4.2
  - pyyaml>=6.0
  - rapidfuzz==3.14.6
  - rdata==1.1.0
  - requests>=2.32
  - scikit-learn==1.9.1
  - scipy==1.17.1
  - seaborn-base>=0.13
  - statsmodels==0.15.0
  - threadpoolctl>=3.5
  - wordfreq>=3.1
  - xlrd>=2.0
  - xlsxwriter>=3.2
  - pip
  - pip:
      - --editable .[supplement]
