# CPack runs this on the staged files. Debian wants a changelog, and wants it and the man pages compressed.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(COPY ${CPACK_PACKAGE_DIRECTORY}/changelog DESTINATION ${share}/doc/patchlab)
file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip -9n ${pages} ${share}/doc/patchlab/changelog COMMAND_ERROR_IS_FATAL ANY)
