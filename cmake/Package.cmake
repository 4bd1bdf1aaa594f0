set(PATCHLAB_MAINTAINER "The PatchLab maintainers <maintainers@patchlab.example>"
    CACHE STRING "Who answers for the Debian package. The default address is a placeholder")
string(TIMESTAMP package_date "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(resources/changelog.in changelog @ONLY)
file(CONFIGURE OUTPUT triggers CONTENT "activate-noawait ldconfig\n")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME patchlab)
set(CPACK_PACKAGE_CONTACT "${PATCHLAB_MAINTAINER}")
set(CPACK_PACKAGE_DESCRIPTION "PatchLab learns a dictionary of image patches by ITKrM and shows it forming.
It denoises photographs and micrographs without settings or a GPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# Qt loads these while it runs, so the linker does not know of them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, qt6-wayland")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/triggers)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianDocs.cmake)
include(CPack)
