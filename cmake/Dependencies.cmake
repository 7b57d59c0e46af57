# Finds the libraries. Defines the target rolecall_dependencies and the variable static_link_option.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 REQUIRED)
# Only headers are used, and not every package of them has a CMake configuration.
find_path(BOOST_HEADERS boost/graph/adjacency_list.hpp REQUIRED)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
# Debian's RE2 has no CMake package, so pkg-config serves everywhere.
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

add_library(rolecall_dependencies INTERFACE)
target_include_directories(rolecall_dependencies INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(rolecall_dependencies INTERFACE
                      Threads::Threads nlohmann_json::nlohmann_json CLI11::CLI11
                      PkgConfig::yaml PkgConfig::re2)
target_include_directories(rolecall_dependencies SYSTEM INTERFACE ${BOOST_HEADERS})

# Loading shared libraries would take longer than checking a policy.
set(static_link_option "")
if(ROLECALL_STATIC AND NOT ROLECALL_SANITIZE)
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_LINK_OPTIONS -static ${re2_LDFLAGS_OTHER})
  set(CMAKE_REQUIRED_LIBRARIES ${re2_LIBRARIES} ${yaml_LIBRARIES})
  check_cxx_source_compiles([[
    #include <re2/re2.h>
    #include <yaml.h>
    int main() { return RE2::FullMatch(yaml_get_version_string(), "."); }
  ]] ROLECALL_CAN_LINK_STATICALLY)
  if(ROLECALL_CAN_LINK_STATICALLY)
    set(static_link_option -static)
    set_target_properties(PkgConfig::re2 PROPERTIES INTERFACE_LINK_LIBRARIES "${re2_LIBRARIES}")
    set_target_properties(PkgConfig::yaml PROPERTIES INTERFACE_LINK_LIBRARIES "${yaml_LIBRARIES}")
  endif()
endif()
