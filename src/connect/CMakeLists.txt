tenon_module(connect USES base types simd io values formats plan sync PACKAGES sqlite3 libxxhash libutf8proc LIBRARIES ${CMAKE_DL_LIBS})

# These clients are loaded when a script needs them, so only their headers are used here.
pkg_check_modules(database_clients REQUIRED QUIET libpq libmariadb ldap)
target_include_directories(tenon_connect SYSTEM PRIVATE ${database_clients_INCLUDE_DIRS})
