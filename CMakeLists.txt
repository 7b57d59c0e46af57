cmake_minimum_required(VERSION 4.4)
project(rolecall VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Checks the IAM policies of EKS workloads against the calls they make")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "rolecall needs GCC 16 or later, not ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(ROLECALL_TESTS "Build the tests and the benchmark's helper" ON)
option(ROLECALL_WERROR "Treat compiler warnings as errors" OFF)
option(ROLECALL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ROLECALL_STATIC "Link statically where the libraries allow it" ON)

option(CMAKE_UNITY_BUILD "Compile each module as one file: a quicker first build, slower edits" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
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
# Each module is an object library and, with CMAKE_UNITY_BUILD, one translation unit.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/*)
list(REMOVE_ITEM entries main.cpp)
foreach(module IN LISTS entries)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${module}/*.cpp)
  add_library(module_${module} OBJECT ${sources})
  target_link_libraries(module_${module} PRIVATE rolecall_dependencies)
  list(APPEND modules module_${module})
endforeach()
set_property(SOURCE src/text/version.cpp PROPERTY COMPILE_DEFINITIONS ROLECALL_VERSION="${PROJECT_VERSION}")

# Compiled one by one, files would spend most of their time on the standard library's headers.
set(standard_headers <algorithm> <format> <functional> <map> <memory> <memory_resource> <mutex>
                     <optional> <ranges> <set> <span> <string> <unordered_map> <vector>)
if(NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(module_text PRIVATE ${standard_headers})
  foreach(module IN LISTS modules)
    if(NOT module STREQUAL module_text)
      target_precompile_headers(${module} REUSE_FROM module_text)
    endif()
  endforeach()
endif()

include(cmake/Embed.cmake)
add_library(rolecall_lib STATIC ${embedded_sources})
set_target_properties(rolecall_lib PROPERTIES UNITY_BUILD OFF)
target_link_libraries(rolecall_lib PUBLIC rolecall_dependencies PRIVATE ${modules})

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
