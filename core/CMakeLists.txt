add_library(patchlab_core SHARED)
add_library(PatchLab::core ALIAS patchlab_core)
set_target_properties(patchlab_core PROPERTIES OUTPUT_NAME patchlab EXPORT_NAME core VERSION ${PROJECT_VERSION}
                                               SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_features(patchlab_core PUBLIC cxx_std_20)
target_compile_options(patchlab_core PRIVATE -fno-semantic-interposition -fno-math-errno)

target_include_directories(patchlab_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)

# The headers that patchlab.h lists are a promise to other programs. They include only each other and the standard
# library, and are installed under patchlab/, since another program may have a core/ of its own.
file(STRINGS patchlab.h public_headers REGEX "^#include")
list(TRANSFORM public_headers REPLACE ".*\"core/(.*)\"" "\\1")
foreach(header patchlab.h ${public_headers})
    set(installed ${PROJECT_BINARY_DIR}/include/patchlab/${header})
    file(READ ${header} text)
    string(REPLACE "#include \"core/" "#include \"patchlab/" text "${text}")
    file(CONFIGURE OUTPUT ${installed} CONTENT "@text@" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    target_sources(patchlab_core PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_BINARY_DIR}/include FILES ${installed})
endforeach()

# What the core's internal headers need; the tests include those too.
add_library(patchlab_internals INTERFACE)
target_link_libraries(patchlab_internals INTERFACE Eigen3::Eigen opencv_core opencv_imgproc TBB::tbb fmt::fmt
                                                   nlohmann_json::nlohmann_json)
target_link_libraries(patchlab_core PRIVATE $<BUILD_INTERFACE:patchlab_internals>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
target_sources(patchlab_core PRIVATE ${sources})
# The kernels' short loops over scalars lose more from the compiler's own vectors than they gain.
set_source_files_properties(kernels/simd/dispatch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                                 COMPILE_OPTIONS -fno-tree-vectorize)
# A new calibration then costs the compiling of one small file.
set_source_files_properties(noise/meter/regression.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize=address")
    # Tracking the scope of every vector keeps it out of registers, and makes the kernels some ten times slower.
    set_property(SOURCE kernels/simd/dispatch.cpp APPEND PROPERTY COMPILE_OPTIONS -O2
                                                                  -fno-sanitize-address-use-after-scope)
endif()
target_link_libraries(patchlab_core PRIVATE PkgConfig::OpenImageIO PkgConfig::Exiv2 PkgConfig::Tiff PkgConfig::Matio
                                            PkgConfig::Highway)
