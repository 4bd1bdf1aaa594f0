#include "ui/model/study_files.h"

#include "core/io/checksum.h"
#include "core/workflow/study.h"
#include "ui/model/paths.h"

#include <QFileInfo>

namespace patchlab::ui {

void StudyFiles::open(const QString& study, const QString& image) {
    document_.openWith(
        [this, study, image](const Job& job) {
            const Progress progress = job.progress(tr("Opening"));
            Study contents = readStudy(toPath(study));
            if (contents.image.empty()) {
                job.post([this, steps = contents.steps] {
                    lesson_.load(steps);
                    emit opened(false);
                });
                return;
            }
            const QString path = image.isEmpty() ? toQString(contents.image) : image;
            const auto refuse = [&](const QString& why) {
                job.post([this, study, why] { emit imageMissing(study, why); });
            };
            if (!QFileInfo::exists(path)) {
                refuse(tr("The study's image, %1, has been moved or deleted.").arg(path));
                return;
            }
            Source source = readSource(path, contents.page, progress);
            // The checksum tells a study of one page from one of all its channels.
            if (source.stack && pixelChecksum(source.picture->image()) != contents.pixelChecksum) {
                source = turnedTo(source, contents.page, true, progress);
                source.turned = false;
            }
            if (pixelChecksum(source.picture->image()) != contents.pixelChecksum) {
                refuse(tr("%1 is not the picture that the study was made from: its pixels have changed.").arg(path));
                return;
            }
            for (LessonStep& step : contents.steps) {
                if (ScenePicture* picture = scenePicture(step.scene);
                    picture != nullptr && picture->path == contents.image) {
                    picture->path = toPath(path);
                }
            }
            const RunSettings first = contents.runs.empty() ? RunSettings() : contents.runs.front().settings;
            job.post([this, source,
                      input = Document::makeInput(source.picture, AddedDamage::of(first), first.mask, progress),
                      records = contents.runs, steps = contents.steps] {
                document_.adopt(source, input);
                runs_.restore(records);
                lesson_.load(steps);
                emit opened(true);
            });
        },
        Document::Loss::Study);
}

Saver::Writer StudyFiles::writer(bool withRuns) const {
    return [source = document_.source(), records = withRuns ? runs_.records() : std::vector<RunRecord>(),
            steps = lesson_.ownSteps()](const std::filesystem::path& path, const Progress&) {
        // Steps name their own pictures, and a lesson without runs should open anywhere.
        writeStudy(records.empty() ? Study{.steps = steps}
                                   : Study{toPath(source.path), source.page, pixelChecksum(source.picture->image()),
                                           records, steps},
                   path);
        return Warnings();
    };
}

} // namespace patchlab::ui
