# Exiv2 is only the tests' independent reader of metadata.
pkg_check_modules(Exiv2 REQUIRED IMPORTED_TARGET exiv2)

patchlab_test(atomic_file)
patchlab_test(dictionary_file)
patchlab_test(image_reading Qt6::Gui PkgConfig::Formats opencv_imgcodecs)
patchlab_test(image_writing Qt6::Gui PkgConfig::Formats PkgConfig::Exiv2 opencv_imgcodecs)
patchlab_test(other_programs PkgConfig::Formats)
patchlab_test(image_collection Qt6::Gui PkgConfig::Formats PkgConfig::Exiv2 opencv_imgcodecs)

# The readers are compiled once more for this, under the sanitizers.
file(GLOB_RECURSE image_file_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/io/*.cpp)
list(FILTER image_file_sources EXCLUDE REGEX "/(animation|checksum|claim|csv|dictionary_file|mat|npy)\\.cpp$")
add_library(sanitized_files OBJECT ${image_file_sources})
set_target_properties(sanitized_files PROPERTIES UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
add_executable(mutate mutate.cpp)
set_target_properties(mutate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_compile_options(sanitized_files PUBLIC -O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
target_link_options(sanitized_files PUBLIC -fsanitize=address,undefined)
target_link_libraries(sanitized_files PUBLIC patchlab_numerics patchlab_internals PkgConfig::Formats)
target_link_libraries(mutate PRIVATE sanitized_files)
add_test(NAME mutate COMMAND mutate 300)
