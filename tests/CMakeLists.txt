find_package(doctest REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(rolecall-tests ${test_sources})
target_link_libraries(rolecall-tests PRIVATE rolecall_lib doctest::doctest)
target_compile_definitions(rolecall-tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
# Tests spend their time in the library; optimizing them would only slow the build.
target_compile_options(rolecall-tests PRIVATE -O0)
set_source_files_properties(support.cpp PROPERTIES
                            COMPILE_DEFINITIONS ROLECALL_ROOT="${PROJECT_SOURCE_DIR}")
add_test(NAME rolecall-tests COMMAND rolecall-tests)
