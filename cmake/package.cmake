include(GNUInstallDirs)

# Debian 12's C++ runtime is older than the compiler's, so the program brings its own.
set(runtime lib/tenon)
file(RELATIVE_PATH runtime_from_program /${CMAKE_INSTALL_BINDIR} /${runtime})
# The second folder is for a chroot with no /proc, where the loader cannot tell $ORIGIN.
set_target_properties(tenon PROPERTIES INSTALL_RPATH "$ORIGIN/${runtime_from_program};/usr/${runtime}")
install(TARGETS tenon)
foreach(name libstdc++.so.6 libgcc_s.so.1)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name} OUTPUT_VARIABLE library
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(stripped ${PROJECT_BINARY_DIR}/${name}.stripped)
  install(CODE "execute_process(COMMAND ${CMAKE_STRIP} --strip-unneeded -o ${stripped} ${library} COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${stripped} DESTINATION ${runtime} RENAME ${name})
endforeach()

# The program describes itself, so the man page and the completions cannot fall behind.
set(share ${PROJECT_BINARY_DIR}/share)
install(CODE "
  function(save file)
    cmake_path(GET file PARENT_PATH folder)
    file(MAKE_DIRECTORY ${share}/\${folder})
    execute_process(COMMAND $<TARGET_FILE:tenon> \${ARGN} OUTPUT_FILE ${share}/\${file} COMMAND_ERROR_IS_FATAL ANY)
  endfunction()
  save(man/man1/tenon.1 manual)
  execute_process(COMMAND gzip -9nf ${share}/man/man1/tenon.1 COMMAND_ERROR_IS_FATAL ANY)
  save(bash-completion/completions/tenon completions bash)
  save(zsh/vendor-completions/_tenon completions zsh)
  save(fish/vendor_completions.d/tenon.fish completions fish)
")
install(DIRECTORY ${share}/ TYPE DATA)
install(FILES README.md CHANGELOG.md ARCHITECTURE.md TYPE DOC)
install(DIRECTORY docs examples editors TYPE DOC PATTERN out EXCLUDE PATTERN .tenon EXCLUDE PATTERN node_modules EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_SOURCE_DIR}/build)
set(CPACK_PACKAGE_CONTACT "The Tenon project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "data mapper for files, databases, directories and streams")
set(CPACK_PACKAGE_DESCRIPTION "Maps and merges CSV, JSON, XML, fixed-width, Excel, logs, databases and LDAP,
by small typed text files.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps cannot see the certificates, the zone files, or the libraries that are loaded when a script first needs them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, tzdata, libsqlite3-0, libpq5, libmariadb3, libldap-2.5-0, librdkafka1")
include(CPack)
