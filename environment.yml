# PatchLab and its tests on conda-forge, with the newest libraries that fit together. The README says how to use it.
name: patchlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake
  - ninja
  - pkg-config
  - qt6-main
  - qt6-charts
  - libgl-devel
  - eigen
  - libopencv
  - libhwy
  - tbb-devel
  - fmt
  - cli11
  - nlohmann_json
  - libpng
  - libjpeg-turbo
  - libtiff
  - libwebp-base
  - giflib
  - libheif
  - libraw
  - cfitsio
  - libmatio
  - zlib
  - pugixml
  - libmd
  # For the Python package and the tests.
  - python
  - pybind11
  - exiv2
  - expat
  - poppler
  - pytest
  - scipy
  - astropy-base
  - tifffile
  - scikit-learn
  - matplotlib-base
