string(REGEX MATCH "-fsanitize=address" sanitized "${CMAKE_CXX_FLAGS_RELEASE}")

# PatchLab::numerics knows nothing of files. PatchLab::core adds those and the workflows, and so gives both.
foreach(part numerics core)
    add_library(patchlab_${part} SHARED)
    add_library(PatchLab::${part} ALIAS patchlab_${part})
    set_target_properties(patchlab_${part} PROPERTIES EXPORT_NAME ${part} VERSION ${PROJECT_VERSION}
                                                      SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH "$ORIGIN")
    target_compile_features(patchlab_${part} PUBLIC cxx_std_20)
    target_compile_options(patchlab_${part} PRIVATE -fno-semantic-interposition -fno-math-errno)
    target_link_options(patchlab_${part} PRIVATE $<$<NOT:$<BOOL:${sanitized}>>:LINKER:--no-undefined>)
    target_include_directories(patchlab_${part} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
    target_link_libraries(patchlab_${part} PRIVATE $<BUILD_INTERFACE:patchlab_internals>)
endforeach()
set_target_properties(patchlab_core PROPERTIES OUTPUT_NAME patchlab)
set_target_properties(patchlab_numerics PROPERTIES OUTPUT_NAME patchlab-numerics)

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
    target_sources(patchlab_numerics PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_BINARY_DIR}/include FILES ${installed})
endforeach()

# What the core's internal headers need; the tests include those too.
add_library(patchlab_internals INTERFACE)
target_link_libraries(patchlab_internals INTERFACE Eigen3::Eigen opencv_core opencv_imgproc TBB::tbb fmt::fmt
                                                   nlohmann_json::nlohmann_json)

file(GLOB_RECURSE numerics CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE files CONFIGURE_DEPENDS io/*.cpp workflow/*.cpp)
list(REMOVE_ITEM numerics ${files})
target_sources(patchlab_numerics PRIVATE ${numerics})
target_sources(patchlab_core PRIVATE ${files})
# The kernels' short loops over scalars lose more from the compiler's own vectors than they gain.
set_source_files_properties(kernels/simd/dispatch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                                 COMPILE_OPTIONS -fno-tree-vectorize)
# A new calibration then costs the compiling of one small file.
set_source_files_properties(noise/meter/regression.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(sanitized)
    # Tracking the scope of every vector keeps it out of registers, and makes the kernels some ten times slower.
    set_property(SOURCE kernels/simd/dispatch.cpp APPEND PROPERTY COMPILE_OPTIONS -O2
                                                                  -fno-sanitize-address-use-after-scope)
endif()
target_link_libraries(patchlab_numerics PRIVATE PkgConfig::Highway)
target_link_libraries(patchlab_core PUBLIC patchlab_numerics PRIVATE PkgConfig::Formats GIF::GIF)
target_compile_definitions(patchlab_core PRIVATE PATCHLAB_VERSION="${PROJECT_VERSION}")
