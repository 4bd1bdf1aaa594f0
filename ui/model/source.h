#pragma once

#include "core/workflow/denoise_file.h"
#include "ui/model/picture.h"

#include <QImage>

// These run in worker threads.

namespace patchlab::ui {

/// A told noise holds for pictures of one folder and depth.
struct PictureKind {
    QString folder;
    SampleType sampleType = SampleType::Float;
    std::optional<float> peak;
    int channels = 0;

    [[nodiscard]] static PictureKind of(const QString& path, const Image& samples);
    bool operator==(const PictureKind&) const = default;
};

/// An image as it was opened.
struct Source {
    QString path; ///< Empty for a pasted image.
    QString name;
    int page = 0;
    int pageCount = 1;
    Picture picture;
    DisplayRanges fullRanges;
    DisplayRanges stretchedRanges;
    bool needsStretch = false;
    std::shared_ptr<const Frames> stack; ///< Null for a single page.
    std::shared_ptr<const Image> raw;    ///< The samples that the picture was developed from, if it was.
    std::vector<int> pages;              ///< Those that the picture shows: `page`, or all channels of a composite.
    std::vector<std::uint32_t> tints;    ///< Of the channels.
    Warnings warnings;
    FileStamp stamp;
    PictureKind kind;
    /// Of a file of signals, the length to start with. The picture then holds its rows.
    int window = 0;
    bool turned = false; ///< It is another page of the source before it.
};

/// Tells the pictures of files apart.
struct SourceKey {
    QString path;
    std::vector<int> pages;
    FileStamp stamp;

    [[nodiscard]] static SourceKey of(const Source& source) { return {source.path, source.pages, source.stamp}; }
    bool operator==(const SourceKey&) const = default;
};

[[nodiscard]] Source readSource(const QString& path, int page, const Progress& progress);
[[nodiscard]] Source turnedTo(const Source& before, int page, bool composite, const Progress& progress);
[[nodiscard]] Source pastedSource(const QImage& image, const Progress& progress);

} // namespace patchlab::ui
