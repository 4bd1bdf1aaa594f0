file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(patchlab-cli ${cli_sources})
target_link_libraries(patchlab-cli PRIVATE patchlab_core CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(patchlab-cli PRIVATE PATCHLAB_VERSION="${PROJECT_VERSION}")
# The argument parser's header takes longer to compile than all of these files.
set_target_properties(patchlab-cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(patchlab-cli PRIVATE -O1)

add_executable(patchlab desktop/main.cpp ${PROJECT_SOURCE_DIR}/resources/resources.qrc)
target_link_libraries(patchlab PRIVATE patchlab_ui)
target_compile_definitions(patchlab PRIVATE PATCHLAB_VERSION="${PROJECT_VERSION}")
set_target_properties(patchlab PROPERTIES AUTORCC ON)

add_executable(write_lesson lesson/main.cpp lesson/scenes.cpp)
target_link_libraries(write_lesson PRIVATE patchlab_core patchlab_internals)
target_compile_options(write_lesson PRIVATE -O1)
set_target_properties(write_lesson PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
