cmake_minimum_required(VERSION 3.20)
project(rolecall VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Checks the IAM policies of EKS workloads against the calls they make")

option(ROLECALL_TESTS "Build the tests and the benchmark's helper" ON)
option(ROLECALL_WERROR "Treat compiler warnings as errors" OFF)
option(ROLECALL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ROLECALL_STATIC "Link statically where the libraries allow it" ON)

option(CMAKE_UNITY_BUILD "Compile each module as a whole" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Structs here are filled with designated initializers that leave the rest at their defaults.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(ROLECALL_WERROR)
  add_compile_options(-Werror)
endif()
if(ROLECALL_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/src/main\\.cpp$")
add_library(rolecall_lib STATIC ${sources} ${embedded_sources})
target_include_directories(rolecall_lib PUBLIC include)
target_link_libraries(rolecall_lib PUBLIC rolecall_dependencies)
set_source_files_properties(src/text/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS ROLECALL_VERSION="${PROJECT_VERSION}")

# With CMAKE_UNITY_BUILD, each module is one translation unit: far quicker to build and to lint.
set_target_properties(rolecall_lib PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/src ${source})
  string(REGEX MATCH "^[a-z]+" module ${path})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${module})
endforeach()

add_executable(rolecall src/main.cpp)
target_link_libraries(rolecall PRIVATE rolecall_lib)
target_link_options(rolecall PRIVATE ${static_link_option})

include(cmake/Package.cmake)

if(ROLECALL_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_executable(rolecall-bench EXCLUDE_FROM_ALL tools/bench/main.cpp)
  target_link_libraries(rolecall-bench PRIVATE rolecall_lib)
endif()
