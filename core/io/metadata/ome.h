#pragma once

#include "core/image/stack_axes.h"
#include "core/io/image_file.h"
#include "core/io/metadata/file_metadata.h"

namespace patchlab {

/// Where an OME description puts each of a file's directories; nothing for one that it leaves out. Several images in
/// one file, such as a stage's positions, lie along the last axis. Empty if it asks for directories that are not there.
[[nodiscard]] std::vector<std::optional<StackPlace>>
omePlaces(const std::string& description, const std::string& fileName, int directories, int samplesPerPixel);

/// A length's unit in nanometres, by the names that ImageJ and OME use. Zero for any other.
[[nodiscard]] double nanometresIn(std::string_view unit);

/// The first image's voxel's depth over its width, or 0 if that is not given in one unit, and its size.
[[nodiscard]] std::pair<double, Voxel> omeVoxel(const std::string& description);

/// With the size, type and name of the file that is written. OME finds its planes by file name, and would show those of
/// the old file.
[[nodiscard]] std::string renewedOme(const std::string& description, const TiffLayout& read, const TiffLayout& written,
                                     Warnings& warnings);

} // namespace patchlab
