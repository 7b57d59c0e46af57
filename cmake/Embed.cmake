# Turns rules/ into C++ sources, listed in the variable embedded_sources.

add_executable(embed tools/embed/main.cpp tools/embed/catalog_tables.cpp tools/embed/documents.cpp)
target_link_libraries(embed PRIVATE module_text module_fs module_syntax rolecall_dependencies)

set(catalog ${PROJECT_SOURCE_DIR}/rules/aws/actions.tsv
            ${PROJECT_SOURCE_DIR}/rules/aws/managed-policies.tsv)
add_custom_command(OUTPUT catalog_tables.cpp
                   COMMAND embed catalog catalog_tables.cpp ${catalog}
                   DEPENDS embed ${catalog}
                   VERBATIM)

file(GLOB_RECURSE documents CONFIGURE_DEPENDS rules/*.yaml)
add_custom_command(OUTPUT builtin_documents.cpp
                   COMMAND embed documents builtin_documents.cpp ${PROJECT_SOURCE_DIR}/rules ${documents}
                   DEPENDS embed ${documents}
                   VERBATIM)

file(GLOB rule_files CONFIGURE_DEPENDS rules/checks/*.md rules/modules/*.tf)
add_custom_command(OUTPUT embedded_files.cpp
                   COMMAND embed files embedded_files.cpp ${PROJECT_SOURCE_DIR}/rules ${rule_files}
                   DEPENDS embed ${rule_files}
                   VERBATIM)

set(embedded_sources ${PROJECT_BINARY_DIR}/catalog_tables.cpp
                     ${PROJECT_BINARY_DIR}/builtin_documents.cpp
                     ${PROJECT_BINARY_DIR}/embedded_files.cpp)
set_source_files_properties(${embedded_sources} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
