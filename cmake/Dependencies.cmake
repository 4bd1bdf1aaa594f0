# What the programs need. core/Numerics.cmake finds Eigen, and tests/ what only the tests use.
find_package(PkgConfig REQUIRED)

find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg Network)
find_package(OpenCV 4 REQUIRED COMPONENTS core imgproc)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(GIF 5.1 REQUIRED)

pkg_check_modules(Formats REQUIRED IMPORTED_TARGET libpng>=1.6 libjpeg>=2 libtiff-4>=4.5 libwebp libwebpmux
                  libheif>=1.15 libraw_r>=0.20 cfitsio zlib pugixml libmd icu-uc sndfile lcms2)
# matio's pkg-config file asks for that of HDF5, which conda-forge lacks.
find_library(Matio_LIBRARY matio REQUIRED)
target_link_libraries(PkgConfig::Formats INTERFACE ${Matio_LIBRARY})
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)
