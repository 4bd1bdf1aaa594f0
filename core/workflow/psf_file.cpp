#include "core/workflow/psf_file.h"

#include "core/image/planes.h"
#include "core/io/file_error.h"
#include "core/io/image_pages.h"

namespace patchlab {

Psf readPsf(const std::filesystem::path& path) {
    constexpr std::size_t mostSamples = std::size_t{1} << 27U;
    ImageReader reader(path);
    Warnings unsaid;
    const StackAxes axes = reader.axes(unsaid);
    return namingFile("use the blur in", path, [&] {
        std::vector<Image> slices;
        for (int page = 0; page < reader.pageCount(); ++page) {
            const std::vector<int> channels = axes.pagesAlong(page, {AxisKind::Channel});
            if (channels.front() != page) {
                continue;
            }
            const Image first = reader.read(page);
            if (first.samples().size() * reader.pageCount() > mostSamples) {
                throw Error(
                    fmt::format("it has more than {} million samples; crop it to one point", mostSamples / 1'000'000));
            }
            Image& slice = slices.emplace_back(first);
            if (channels.size() > 1) {
                slice = {first.width(),
                         first.height(),
                         static_cast<int>(channels.size()),
                         {.orientation = first.info().orientation}};
                for (int channel = 0; channel < slice.channels(); ++channel) {
                    const Image one = reader.read(channels[channel]);
                    if (one.bounds() != first.bounds()) {
                        throw Error("its channels differ in size");
                    }
                    asMat(one, 0).copyTo(asMat(slice, channel));
                }
            }
        }
        return Psf(slices);
    });
}

void writePsf(const Psf& psf, const std::filesystem::path& path, bool overwrite) {
    ImageWriter writer(path, psf.depth(), {.overwrite = overwrite});
    writer.setRange({0, 1});
    for (int z = 0; z < psf.depth(); ++z) {
        Image slice = psf.slice(z);
        std::ranges::for_each(slice.samples(),
                              [peak = std::ranges::max(psf.values())](float& value) { value /= peak; });
        writer.write(slice);
    }
    writer.commit();
}

} // namespace patchlab
