include(CMakePackageConfigHelpers)

file(RELATIVE_PATH library_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(patchlab patchlab-cli PROPERTIES INSTALL_RPATH "$ORIGIN/${library_from_program}")
install(TARGETS patchlab patchlab-cli)
install(TARGETS patchlab_numerics patchlab_core EXPORT PatchLab FILE_SET HEADERS)

# The library is shared and its headers need only the standard library, so the package has no dependencies to find.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/PatchLab)
install(EXPORT PatchLab NAMESPACE PatchLab:: FILE PatchLabConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(PatchLabConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/PatchLabConfigVersion.cmake DESTINATION ${package_folder})

# Peppers and Mandrill may be in the samples folder, but are not ours to pass on.
install(DIRECTORY sample_images DESTINATION ${CMAKE_INSTALL_DATADIR}/patchlab
        PATTERN "peppers.*" EXCLUDE PATTERN "mandrill.*" EXCLUDE)
install(FILES resources/patchlab.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
file(READ core/io/image_format.cpp format_table)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS core/io/image_format.cpp)
string(REGEX MATCHALL "image/[a-z-]+" mime_types "${format_table}")
configure_file(resources/patchlab.desktop.in patchlab.desktop @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/patchlab.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES resources/local.patchlab.PatchLab.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES resources/patchlab.1 resources/patchlab-cli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/patchlab)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/patchlab)
