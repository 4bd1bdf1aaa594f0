target_sources(patchlab_core PRIVATE
    atomic_file.cpp
    dictionary_file.cpp
    image_format.cpp
    image_reader.cpp
    image_writer.cpp
    npy.cpp
    formats/bmp.cpp
    formats/codec.cpp
    formats/encoding.cpp
    formats/exif.cpp
    formats/jpeg.cpp
    formats/libtiff_file.cpp
    formats/png.cpp
    formats/pnm.cpp
    formats/tiff_description.cpp
    formats/tiff_directory.cpp
    formats/tiff_reader.cpp
    formats/tiff_writer.cpp
    formats/webp.cpp)
target_link_libraries(patchlab_core PRIVATE PkgConfig::OpenImageIO PkgConfig::Exiv2 PkgConfig::Tiff)
