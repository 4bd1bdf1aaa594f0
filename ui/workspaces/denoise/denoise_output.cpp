#include "ui/workspaces/denoise/denoise_output.h"

#include "core/io/image_format.h"
#include "core/workflow/command_lines.h"
#include "core/workflow/denoise_file.h"
#include "core/workflow/psf_file.h"
#include "core/workflow/record.h"
#include "ui/model/paths.h"
#include "ui/views/layer.h"
#include "ui/workspaces/file_dialogs.h"
#include "ui/workspaces/parameter_controls.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QSettings>

namespace patchlab::ui {

DenoiseOutput::DenoiseOutput(Workspace& workspace, const Shell& shell, Denoiser& denoiser,
                             const DenoiseSettings& settings)
    : workspace_(workspace), shell_(shell), denoiser_(denoiser), settings_(settings) {}

QString DenoiseOutput::folder() const {
    const QString remembered = QSettings().value("outputFolder").toString();
    return QFileInfo(remembered).isDir() ? remembered : QFileInfo(shell_.document.source().path).path();
}

void DenoiseOutput::rememberFolder(const QString& folder) {
    QSettings().setValue("outputFolder", folder);
}

QString DenoiseOutput::suggestedPath(const QString& tag, bool mayBeRaw) const {
    const QString suffix = (settings_.suffix().isEmpty() ? "-denoised" : settings_.suffix()) + tag;
    const std::filesystem::path name = toPath(shell_.document.source().name);
    return QDir(folder()).filePath(
        toQString(resultName(name, suffix.toStdString(), isRawFile(name) && !mayBeRaw ? "tif" : "")));
}

Settings DenoiseOutput::settings() const {
    Settings options = settings_.settings();
    options.save.overwrite = true; // The dialog has asked.
    return options;
}

void DenoiseOutput::save() {
    EditState& edits = shell_.document.edits();
    auto* choices = new QWidget;
    auto* row = new QHBoxLayout(choices);
    row->setContentsMargins(0, 0, 0, 0);
    for (QWidget* part : std::initializer_list<QWidget*>{plainLabel(tr("Depth")), depthChoice(edits),
                                                         plainLabel(tr("JPEG quality")), countFor("quality", edits)}) {
        row->addWidget(part);
    }
    row->addStretch();
    const bool raw = shell_.document.source().raw && !shell_.document.input().added.any();
    askToSave(
        &workspace_, tr("Save the denoised image"), suggestedPath({}, raw), writableImageFilters(raw),
        [this](const QString& path) { saveTo(path); }, choices);
}

void DenoiseOutput::saveTo(const QString& path) {
    rememberFolder(QFileInfo(path).path());
    const Settings options = settings();
    const Pipeline pipeline = denoiser_.pipeline().with(options.denoise);
    const int pageCount = pipeline.frames().pageCount();
    const bool ready = denoiser_.finished() && pageCount == 1 && options.denoise == denoiser_.options();
    if (!denoiser_.finished()) {
        denoiser_.wholeJobs().cancel();
    }
    if (pageCount < shell_.document.source().pageCount) {
        shell_.messages.showWarning(tr("Noise or blur was added to this page alone, so only this page is saved."));
    }
    FileJob job{pipeline, options};
    if (const Picture result = denoiser_.whole().denoised; ready) {
        job.ready =
            denoiser_.whole().raw ? denoiser_.whole().raw : std::shared_ptr<const Image>(result, &result->image());
    }
    const Source& source = shell_.document.source();
    shell_.saver.save(
        path,
        [job, input = shell_.document.input().added.any() ? QString() : source.path,
         stamp = source.stamp](const std::filesystem::path& file, const Progress& progress) mutable {
            const bool unchanged = QFileInfo(input).isFile() && stampOf(toPath(input)) == stamp;
            job.output = file;
            job.record = settingsRecord(job.settings, unchanged ? toPath(input) : "");
            return denoiseToFile(job, progress).warnings;
        },
        [&document = shell_.document, saved = options.denoise, input = source.path, stamp = source.stamp] {
            if (!input.isEmpty()) {
                document.shoot().noteSaved(input, stamp, saved);
            } else if (saved == document.edits().settings().denoise) {
                document.markKept();
            }
        });
}

void DenoiseOutput::exportPart(const QString& tag, const QRect& part) {
    const Picture result = denoiser_.whole().denoised;
    const QRect kept = part & Layer{result}.bounds();
    if (!denoiser_.finished() || kept.isEmpty()) {
        return;
    }
    const int page = denoiser_.pipeline().frames().pageCount() > 1 ? shell_.document.source().page : 0;
    workspace_.offerToSave(
        tr("Export"), suggestedPath(tag), writableImageFilters(),
        [result, kept, page, pipeline = denoiser_.pipeline(), options = settings()](const std::filesystem::path& file,
                                                                                    const Progress& progress) {
            const auto crop = std::make_shared<const Image>(
                result->image().cropped({kept.x(), kept.y(), kept.width(), kept.height()}));
            return denoiseToFile({pipeline, options, file, settingsRecord(options), page, 1, {}, crop}, progress)
                .warnings;
        });
}

void DenoiseOutput::exportRemoved() {
    workspace_.offerToSave(tr("Export what was removed"),
                           QDir(folder()).filePath(workspace_.suggestedName("removed", "tif")), {"TIFF (*.tif)"},
                           [result = denoiser_.whole()](const std::filesystem::path& file, const Progress& progress) {
                               return writeImage(removedPartToSave(result.noisy->image(), result.denoised->image()),
                                                 file, {.overwrite = true}, progress);
                           });
}

void DenoiseOutput::exportBlur() {
    const Psf psf = denoiser_.findings().value_or(Findings()).psf;
    if (psf.empty()) {
        emit workspace_.told(tr("No blur is being undone. Choose one under Sharpen."));
        return;
    }
    workspace_.offerToSave(tr("Export the blur"), QDir(folder()).filePath(workspace_.suggestedName("blur", "tif")),
                           {"TIFF (*.tif)"}, [psf](const std::filesystem::path& file, const Progress& /*progress*/) {
                               writePsf(psf, file, true);
                               return Warnings();
                           });
}

void DenoiseOutput::copyPicture() const {
    const Layer layer{denoiser_.whole().denoised, shell_.document.displayRanges()};
    const QTransform upright = uprightTransform(layer.bounds().size(), layer.picture->image().info().orientation);
    QApplication::clipboard()->setImage(layer.render(upright.mapRect(layer.bounds()).size(), upright));
    emit workspace_.told(tr("Copied the picture as it is shown."));
}

void DenoiseOutput::copyCommand() {
    const Source& source = shell_.document.source();
    if (source.path.isEmpty() || shell_.document.input().added.any()) {
        shell_.messages.showError(tr("A command needs a file, and this picture was pasted, or given noise or blur."));
        return;
    }
    const Settings options = settings();
    const QString mask = workspace_.suggestedName("mask", "png");
    const QString map = workspace_.suggestedName("strength", "png");
    const QString loaded = settings_.sharpen().path();
    const QString blur = loaded.isEmpty() ? workspace_.suggestedName("blur", "tif") : loaded;
    QApplication::clipboard()->setText(
        QString::fromStdString(commandLine(toPath(source.path), toPath(suggestedPath({}, true)), options,
                                           {{"noise-profile", toPath(settings_.noise().profilePath())},
                                            {"mask", toPath(mask)},
                                            {"psf", toPath(blur)},
                                            {"strength-map", toPath(map)}})));
    QStringList sentences{tr("Copied the command.")};
    if (options.denoise.mask.any()) {
        sentences << tr("Save the mask as %1 for it.").arg(mask);
    }
    if (!options.denoise.strengthMap.empty()) {
        sentences << tr("Save the strength map as %1 for it.").arg(map);
    }
    if (std::holds_alternative<Psf>(options.denoise.psf) && loaded.isEmpty()) {
        sentences << tr("Export the blur as %1 for it.").arg(blur);
    }
    emit workspace_.told(sentences.join(' '));
}

QMenu* DenoiseOutput::makeMenu() {
    auto* menu = new QMenu(&workspace_);
    const auto add = [this, menu](const QString& name, const QString& text, const std::function<void()>& act) {
        QAction* action = menu->addAction(text, this, act);
        action->setObjectName(name);
        action->setEnabled(false);
        connect(&denoiser_, &Denoiser::changed, action, [this, action] { action->setEnabled(denoiser_.finished()); });
    };
    add("exportPage", tr("This page alone…"), [this] {
        exportPart(QString("-%1").arg(shell_.document.source().page + 1), Layer{denoiser_.whole().denoised}.bounds());
    });
    add("exportCrop", tr("A crop…"), [this] {
        emit workspace_.told(tr("Drag a box around the part to export."));
        shell_.viewport.askFor(Viewport::Shape::Box,
                               [this](const QLine& drag) { exportPart("-crop", QRect::span(drag.p1(), drag.p2())); });
    });
    add("exportRemoved", tr("What was removed…"), [this] { exportRemoved(); });
    add("exportBlur", tr("The blur…"), [this] { exportBlur(); });
    menu->addSeparator();
    add("copyPicture", tr("Copy the picture"), [this] { copyPicture(); });
    menu->addAction(tr("Copy as command line"), this, &DenoiseOutput::copyCommand);
    return menu;
}

} // namespace patchlab::ui
