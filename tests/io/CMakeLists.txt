# Exiv2 is only the tests' independent reader of metadata.
pkg_check_modules(Exiv2 REQUIRED IMPORTED_TARGET exiv2)

patchlab_test(atomic_file)
patchlab_test(dictionary_file)
patchlab_test(image_reading Qt6::Gui PkgConfig::Formats opencv_imgcodecs)
patchlab_test(image_writing Qt6::Gui PkgConfig::Formats PkgConfig::Exiv2 opencv_imgcodecs)
patchlab_test(other_programs PkgConfig::Formats)
patchlab_test(image_collection Qt6::Gui PkgConfig::Formats PkgConfig::Exiv2 opencv_imgcodecs)
