# The environment of the hook rolecall-conda.
channels: [conda-forge, nodefaults]
dependencies:
  - cxx-compiler
  - cmake
  - make
  - pkg-config
  - nlohmann_json
  - re2
  - libboost-headers
  - cli11
  - yaml
  - fmt
  - python
  - pip
  - pip: [.]
