# Fills the target patchlab_numerics: all of core but files and workflows. The Python package needs no more.
find_package(PkgConfig REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE) # 3.4 or later. Eigen 5 refuses a request that names 3.4.
find_package(OpenCV 4 REQUIRED COMPONENTS core imgproc)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)

set(core ${CMAKE_CURRENT_LIST_DIR})
cmake_path(GET core PARENT_PATH root)

# What the internal headers need; the rest of core and the tests include those too.
add_library(patchlab_internals INTERFACE)
target_link_libraries(patchlab_internals INTERFACE Eigen3::Eigen opencv_core opencv_imgproc TBB::tbb fmt::fmt)

file(GLOB_RECURSE numerics CONFIGURE_DEPENDS ${core}/*.cpp)
file(GLOB_RECURSE file_sources CONFIGURE_DEPENDS ${core}/io/*.cpp ${core}/workflow/*.cpp)
list(REMOVE_ITEM numerics ${file_sources})
set(core_options -fno-semantic-interposition -fno-math-errno)
target_sources(patchlab_numerics PRIVATE ${numerics})
target_compile_options(patchlab_numerics PRIVATE ${core_options})
target_include_directories(patchlab_numerics PUBLIC $<BUILD_INTERFACE:${root}>)
target_link_libraries(patchlab_numerics PRIVATE $<BUILD_INTERFACE:patchlab_internals> PkgConfig::Highway)

# The kernels' short loops over scalars lose more from the compiler's own vectors than they gain.
set_source_files_properties(${core}/kernels/simd/dispatch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                                         COMPILE_OPTIONS -fno-tree-vectorize)
# A new calibration then costs the compiling of one small file.
set_source_files_properties(${core}/noise/evidence/perceptron.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
