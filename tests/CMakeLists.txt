find_package(doctest REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(rolecall-tests ${test_sources} fuzz/targets.cpp)
target_link_libraries(rolecall-tests PRIVATE rolecall_lib doctest::doctest)
target_compile_definitions(rolecall-tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
# Tests spend their time in the library; optimizing them would only slow the build.
target_compile_options(rolecall-tests PRIVATE -O0)
target_compile_definitions(rolecall-tests PRIVATE ROLECALL_ROOT="${PROJECT_SOURCE_DIR}"
                                                  ROLECALL_BUILD="${PROJECT_BINARY_DIR}")
if(NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(rolecall-tests PRIVATE ${standard_headers})
endif()
add_dependencies(rolecall-tests rolecall)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_test(NAME rolecall-tests COMMAND rolecall-tests)

# Needs clang; ./dev fuzz builds it.
add_executable(rolecall-fuzz EXCLUDE_FROM_ALL fuzz/main.cpp fuzz/targets.cpp)
target_link_libraries(rolecall-fuzz PRIVATE rolecall_lib)
target_link_options(rolecall-fuzz PRIVATE -fsanitize=fuzzer)
