# The code that handles raw memory is compiled once more, under AddressSanitizer and UBSan, and takes the place of the
# libraries' own. All of the core would take as long as the whole build.
function(sanitized_copy name)
    add_library(${name} OBJECT ${ARGN})
    set_target_properties(${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
    target_compile_options(${name} PRIVATE -O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(${name} PUBLIC -fsanitize=address,undefined)
    target_link_libraries(${name} PUBLIC patchlab_numerics patchlab_internals)
endfunction()

# sanitized_test(PATH LIBRARIES...) builds ../PATH_test.cpp again, with a sanitized copy among the libraries.
function(sanitized_test path)
    if(PATCHLAB_LINT)
        return()
    endif()
    cmake_path(GET path FILENAME name)
    qt_test(sanitized_${name} ../${path}_test.cpp ${ARGN})
    target_compile_options(sanitized_${name}_test PRIVATE -O0)
endfunction()

set(core ${PROJECT_SOURCE_DIR}/core)

file(GLOB_RECURSE image_file_sources CONFIGURE_DEPENDS ${core}/io/*.cpp)
list(FILTER image_file_sources EXCLUDE REGEX "/(animation|checksum|claim|csv|dictionary_file|mat|npy|number_table|signal_file)\\.cpp$")
sanitized_copy(sanitized_files ${image_file_sources})
target_link_libraries(sanitized_files PUBLIC PkgConfig::Formats)
sanitized_test(io/image_reading sanitized_files Qt6::Gui opencv_imgcodecs)

add_executable(mutate mutate.cpp)
set_target_properties(mutate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_compile_options(mutate PRIVATE -O0)
target_link_libraries(mutate PRIVATE sanitized_files)
add_test(NAME mutate COMMAND mutate 300)

sanitized_copy(sanitized_kernel_code ${core}/kernels/simd/dispatch.cpp)
set_target_properties(sanitized_kernel_code PROPERTIES UNITY_BUILD OFF)
target_link_libraries(sanitized_kernel_code PUBLIC PkgConfig::Highway)
sanitized_test(kernels/kernels sanitized_kernel_code)
