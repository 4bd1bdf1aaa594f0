string(REGEX MATCH "-fsanitize=address" sanitized "${CMAKE_CXX_FLAGS_RELEASE}")

# PatchLab::numerics knows nothing of files. PatchLab::core adds those and the workflows, and so gives both.
foreach(part numerics core)
    add_library(patchlab_${part} SHARED)
    add_library(PatchLab::${part} ALIAS patchlab_${part})
    set_target_properties(patchlab_${part} PROPERTIES EXPORT_NAME ${part} VERSION ${PROJECT_VERSION}
                                                      SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH "$ORIGIN")
    target_compile_features(patchlab_${part} PUBLIC cxx_std_20)
    target_link_options(patchlab_${part} PRIVATE $<$<NOT:$<BOOL:${sanitized}>>:LINKER:--no-undefined>)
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

include(Numerics.cmake)
if(sanitized)
    # Tracking the scope of every vector keeps it out of registers, and makes the kernels some ten times slower.
    set_property(SOURCE kernels/simd/dispatch.cpp APPEND PROPERTY COMPILE_OPTIONS -O2
                                                                  -fno-sanitize-address-use-after-scope)
endif()

target_sources(patchlab_core PRIVATE ${file_sources})
target_compile_options(patchlab_core PRIVATE ${core_options})
target_link_libraries(patchlab_internals INTERFACE nlohmann_json::nlohmann_json)
target_link_libraries(patchlab_core PUBLIC patchlab_numerics PRIVATE $<BUILD_INTERFACE:patchlab_internals>
                                                                     PkgConfig::Formats GIF::GIF)
target_compile_definitions(patchlab_core PRIVATE PATCHLAB_VERSION="${PROJECT_VERSION}")
