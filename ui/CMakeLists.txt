file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(patchlab_ui STATIC ${sources})
target_link_libraries(patchlab_ui PUBLIC patchlab_core Qt6::Widgets Qt6::Charts Qt6::Svg Qt6::Network fmt::fmt)
target_compile_options(patchlab_ui PRIVATE -O1)
target_precompile_headers(patchlab_ui PRIVATE <QtWidgets> <fmt/format.h> <filesystem> <stop_token>)
set_target_properties(patchlab_ui PROPERTIES AUTOMOC ON)

# The built-in lesson is a study like a lecturer's own.
set(lesson ${CMAKE_CURRENT_BINARY_DIR}/lesson.patchlab)
add_custom_command(OUTPUT ${lesson} COMMAND write_lesson ${PROJECT_SOURCE_DIR} ${lesson}
                   DEPENDS write_lesson patchlab_core ${PROJECT_SOURCE_DIR}/app/lesson/lesson.md)
qt_add_resources(patchlab_ui lesson PREFIX / BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${lesson})
file(GLOB page_parts ${PROJECT_SOURCE_DIR}/resources/page/*)
qt_add_resources(patchlab_ui page PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${page_parts})

# The samples and the manual lie at the same place relative to the program in the build folder and once installed.
function(find_from_program macro folder)
    file(RELATIVE_PATH from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/${folder})
    target_compile_definitions(patchlab_ui PRIVATE ${macro}="${from_program}")
    foreach(programs ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_BINARY_DIR}/tests/bin)
        cmake_path(SET place NORMALIZE ${programs}/${from_program})
        file(MAKE_DIRECTORY ${place})
        foreach(entry ${ARGN})
            file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${entry} ${place}/${entry} SYMBOLIC)
        endforeach()
    endforeach()
endfunction()
find_from_program(PATCHLAB_DATA_FROM_PROGRAM patchlab sample_images)
find_from_program(PATCHLAB_MANUAL_FROM_PROGRAM doc/patchlab README.md CHANGELOG.md docs)
