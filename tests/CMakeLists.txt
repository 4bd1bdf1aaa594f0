find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(OpenCV REQUIRED COMPONENTS imgcodecs photo)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
set(PATCHLAB_IMAGEJ /usr/share/java/ij.jar CACHE STRING "ImageJ's jar. If empty, the test that needs it is skipped")

add_library(patchlab_fixtures STATIC support/fixtures.cpp support/spoiling.cpp)
target_link_libraries(patchlab_fixtures PUBLIC patchlab_core patchlab_internals Qt6::Test)
target_compile_options(patchlab_fixtures PUBLIC -O1)
target_compile_definitions(patchlab_fixtures PUBLIC PATCHLAB_SOURCE="${PROJECT_SOURCE_DIR}"
                                                    PATCHLAB_CLI="$<TARGET_FILE:patchlab-cli>"
                                                    PATCHLAB_PYTHON="${Python_EXECUTABLE}"
                                                    PATCHLAB_IMAGEJ="${PATCHLAB_IMAGEJ}")

# clang-tidy spends its time in the headers, so it reads the programs below in batches, each with its main renamed.
if(PATCHLAB_LINT)
    add_library(lint_batches OBJECT)
    set_target_properties(lint_batches PROPERTIES AUTOMOC ON UNITY_BUILD_UNIQUE_ID programName UNITY_BUILD_BATCH_SIZE 12)
    target_compile_definitions(lint_batches PRIVATE main=programName)
endif()

function(patchlab_tool name source)
    add_executable(${name} ${source})
    if(PATCHLAB_LINT)
        set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
        target_sources(lint_batches PRIVATE ${source})
        target_link_libraries(lint_batches PRIVATE patchlab_fixtures ${ARGN})
    endif()
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    target_link_libraries(${name} PRIVATE patchlab_fixtures ${ARGN})
endfunction()

function(qt_test name source)
    patchlab_tool(${name}_test ${source} ${ARGN})
    set_target_properties(${name}_test PROPERTIES AUTOMOC ON)
    add_test(NAME ${name} COMMAND ${name}_test)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 900)
endfunction()

# patchlab_test(PATH [LIBRARIES...]) builds PATH_test.cpp as one Qt Test program.
function(patchlab_test path)
    cmake_path(GET path FILENAME name)
    qt_test(${name} ${path}_test.cpp ${ARGN})
endfunction()

add_library(patchlab_window_driver STATIC support/window_driver.cpp)
target_link_libraries(patchlab_window_driver PUBLIC patchlab_fixtures patchlab_ui)
target_compile_definitions(patchlab_window_driver PUBLIC PATCHLAB_WINDOW="$<TARGET_FILE:patchlab>")

patchlab_test(kernels/kernels)
patchlab_test(image/image)
patchlab_test(sparse/sparse)
patchlab_test(pursuit/pursuit)
patchlab_test(learning/itkrm)
patchlab_test(learning/learners)
patchlab_test(learning/signals)
foreach(name denoise awkward_pictures blind darkening detail harm instruments local_strength mask meter methods stack
             told_noise training weighing)
    patchlab_test(denoise/${name})
endforeach()
patchlab_test(blur/blur)
patchlab_test(pipeline/pipeline)
patchlab_test(learning/recovery)
patchlab_test(cli/cli)
patchlab_test(cli/batch)
foreach(name window denoise_tools denoise_workspace shoot explore study lesson teaching download theory monkey
             shoot_monkey authoring first_start)
    patchlab_test(ui/${name} patchlab_window_driver)
endforeach()
# Newer Qt fits a restored window to the screen, and the usual offscreen one is smaller than ours.
set_tests_properties(explore PROPERTIES ENVIRONMENT
                     QT_QPA_PLATFORM=offscreen:configfile=${CMAKE_CURRENT_SOURCE_DIR}/ui/screen.json)
add_subdirectory(io)
add_subdirectory(sanitized)

add_test(NAME package
         COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
                 -DWORK=${CMAKE_CURRENT_BINARY_DIR}/package "-DFLAGS=${CMAKE_CXX_FLAGS_RELEASE}"
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/package/package_test.cmake)
set_tests_properties(package PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen)

# Files as tifffile and Astropy write and read them, through the command line.
add_test(NAME conventions COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/conventions)
set_tests_properties(conventions PROPERTIES TIMEOUT 900 ENVIRONMENT "PATCHLAB_CLI=$<TARGET_FILE:patchlab-cli>")

if(PATCHLAB_BUILD_PYTHON)
    add_test(NAME python COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
    set_tests_properties(python PROPERTIES TIMEOUT 900 ENVIRONMENT
                         "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PATCHLAB_CLI=$<TARGET_FILE:patchlab-cli>")
    # The exported lesson, in a browser.
    add_test(NAME page COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/page)
    set_tests_properties(page PROPERTIES TIMEOUT 900 ENVIRONMENT
                         "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PATCHLAB_WINDOW=$<TARGET_FILE:patchlab>")
endif()

# The scripts run these. They are built with the tests so that they keep compiling.
patchlab_tool(quality_benchmark benchmarks/quality.cpp)
patchlab_tool(spots_benchmark benchmarks/spots.cpp opencv_photo)
patchlab_tool(speed_benchmark benchmarks/speed.cpp opencv_photo opencv_imgcodecs)
patchlab_tool(learning_benchmark benchmarks/learning.cpp)
patchlab_tool(window_benchmark benchmarks/window.cpp patchlab_window_driver)
patchlab_tool(pictures pictures/pictures.cpp patchlab_window_driver)

# The simulations' own loops take most of the calibration's time, so they are optimised in full.
add_library(patchlab_simulation STATIC calibration/camera.cpp calibration/examples.cpp calibration/fingerprint.cpp
                                       calibration/scenes.cpp calibration/shots.cpp calibration/spoilers.cpp)
target_link_libraries(patchlab_simulation PUBLIC patchlab_core patchlab_internals opencv_imgcodecs)
add_executable(calibrate calibration/calibrate.cpp calibration/fitting.cpp)
set_target_properties(calibrate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin UNITY_BUILD ON)
target_link_libraries(calibrate PRIVATE patchlab_simulation)
patchlab_test(calibration/calibration patchlab_simulation)

add_library(patchlab_scoreboard STATIC scoreboard/board.cpp scoreboard/damage.cpp scoreboard/scenes.cpp
                                       scoreboard/scoring.cpp scoreboard/trials.cpp)
target_link_libraries(patchlab_scoreboard PUBLIC patchlab_fixtures patchlab_simulation)
patchlab_tool(scoreboard_benchmark benchmarks/scoreboard.cpp patchlab_scoreboard)
patchlab_test(scoreboard/scoreboard patchlab_scoreboard)
