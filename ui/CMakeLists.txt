file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(patchlab_ui STATIC ${sources})
target_link_libraries(patchlab_ui PUBLIC patchlab_core Qt6::Widgets Qt6::Charts Qt6::Svg Qt6::Network fmt::fmt)
target_compile_options(patchlab_ui PRIVATE -O1)
target_precompile_headers(patchlab_ui PRIVATE <QtWidgets> <fmt/format.h> <filesystem> <stop_token>)
set_target_properties(patchlab_ui PROPERTIES AUTOMOC ON)

# The samples lie at the same place relative to the program in the build folder and once installed.
file(RELATIVE_PATH samples_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/patchlab/sample_images)
target_compile_definitions(patchlab_ui PRIVATE PATCHLAB_SAMPLES_FROM_PROGRAM="${samples_from_program}")
cmake_path(SET samples_link NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${samples_from_program})
cmake_path(GET samples_link PARENT_PATH samples_parent)
file(MAKE_DIRECTORY ${samples_parent})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sample_images ${samples_link} SYMBOLIC)
