# Turns rules/ into C++ sources, listed in the variable embedded_sources.

add_executable(embed tools/embed/main.cpp tools/embed/catalog_tables.cpp)
target_include_directories(embed PRIVATE include)

set(catalog ${PROJECT_SOURCE_DIR}/rules/aws/actions.tsv
            ${PROJECT_SOURCE_DIR}/rules/aws/managed-policies.tsv)
add_custom_command(OUTPUT catalog_tables.cpp
                   COMMAND embed catalog catalog_tables.cpp ${catalog}
                   DEPENDS embed ${catalog}
                   VERBATIM)

file(GLOB_RECURSE rule_files CONFIGURE_DEPENDS rules/*.yaml rules/checks/*.md)
add_custom_command(OUTPUT embedded_files.cpp
                   COMMAND embed files embedded_files.cpp ${PROJECT_SOURCE_DIR}/rules ${rule_files}
                   DEPENDS embed ${rule_files}
                   VERBATIM)

set(embedded_sources ${PROJECT_BINARY_DIR}/catalog_tables.cpp
                     ${PROJECT_BINARY_DIR}/embedded_files.cpp)
set_source_files_properties(${embedded_sources} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
