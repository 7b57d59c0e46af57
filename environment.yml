# The environment of the hook rolecall-conda.
channels: [conda-forge, nodefaults]
dependencies:
  - gxx >=16
  - cmake >=4.4
  - make
  - pkg-config
  - nlohmann_json
  - re2
  - libboost-headers
  - cli11
  - yaml
  - python
  - pip
  - pip: [.]
