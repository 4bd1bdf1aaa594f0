#include "ui/model/document.h"

#include "core/image/mask_editing.h"
#include "core/workflow/run.h"
#include "ui/model/paths.h"

#include <QFileInfo>

#include <utility>

namespace patchlab::ui {
namespace {

/// The look goes on to the next picture, and a told noise or blur only to one of the same kind.
DenoiseOptions handedOn(const PackedOptions& options, const std::function<bool()>& sameKind) {
    DenoiseOptions look = options.withoutPlaces().unpacked();
    const bool toldBlur = std::holds_alternative<double>(look.psf) || std::holds_alternative<Psf>(look.psf);
    if ((look.sigma || look.camera || look.noiseProfile || toldBlur) && !sameKind()) {
        look.psf = toldBlur ? PsfChoice() : look.psf;
        look.sigma.reset();
        look.camera.reset();
        look.noiseProfile.reset();
    }
    return look;
}

/// Another page may have another size.
template <typename Overlay>
Overlay ifItFits(const Overlay& overlay, const Image& image) {
    return overlay.width() == image.width() && overlay.height() == image.height() ? overlay : Overlay();
}

} // namespace

Document::Document(QObject* parent) : QObject(parent) {
    connect(&jobs_, &JobRunner::ended, this, [this] {
        opening_ = false;
        if (!jobs_.busy()) {
            pendingEdits_.clear();
            maskInMaking_ = false;
            wanted_ = input_.added;
            Settings settings = edits_.settings();
            settings.denoise.mask = input_.mask; // Undoing may have been cancelled.
            edits_.change(settings);
        }
        if (openingAfterEdits_) {
            opening_ = true;
            jobs_.start(std::exchange(openingAfterEdits_, {}));
        }
    });
    connect(&edits_, &EditState::edited, this, [this] {
        kept_ = false;
        remember(edits_.history());
    });
    connect(&edits_, &EditState::changed, this, [this] {
        // A job that is under way may be making the mask that has just been undone.
        if (!opening_ && (edits_.settings().denoise.mask != input_.mask || maskInMaking_)) {
            remakeInput();
        }
    });
}

void Document::remember(const EditHistory& history) {
    if (!source_.path.isEmpty()) {
        shoot_.change(source_.path, [history, stamp = source_.stamp](PictureRecord& record) {
            record.follow(stamp);
            record.history = history;
        });
    }
}

Document::Input Document::makeInput(const Picture& source, AddedDamage added, const Mask& mask,
                                    const Progress& progress) {
    if (!added.any() && !mask.any()) {
        return {.picture = source};
    }
    Image noisy = withAddedDamage(source->image(), added.sigma, added.blur, progress.part(0, 0.5));
    const std::optional<Quality> quality =
        added.any() ? std::optional(qualityOf(source->image(), noisy, progress.part(0.5, 1))) : std::nullopt;
    return {added, makePicture(withGaps(std::move(noisy), mask), progress), quality, mask};
}

void Document::open(const QString& path, AddedDamage added, int page, const std::function<void()>& then) {
    openWith([=, this](const Job& job) {
        const Source source = readSource(path, page, job.progress(tr("Opening")));
        PictureRecord record = shoot_.recordOf(source.path);
        record.follow(source.stamp);
        const PackedOptions packed = record.options().value_or(PackedOptions());
        const DenoiseOptions options = packed.unpacked();
        const Input input = makeInput(source.picture, added, ifItFits(options.mask, source.picture->image()),
                                      job.progress(tr("Adding noise")));
        job.post([=, this] {
            adopt(source, input, {options, packed});
            if (then) {
                then();
            }
        });
    });
}

bool Document::hasUnsavedStrokes() const {
    const DenoiseOptions& options = edits_.settings().denoise;
    return source_.path.isEmpty() && !kept_ && (options.mask.any() || !options.strengthMap.empty());
}

Document::OptionsByFile Document::optionsByFile() {
    return [&shoot = shoot_, open = source_.path, stamp = source_.stamp, kind = source_.kind,
            shown = edits_.settings().denoise, packed = edits_.history().current()](const QString& path) {
        const QString file = QFileInfo(path).absoluteFilePath();
        try {
            if (file == open && stampOf(toPath(file)) == stamp) {
                return shown;
            }
            const PictureRecord record = shoot.presentRecordOf(file);
            return !record.history.steps.empty() ? record.history.current().unpacked() : handedOn(packed, [&] {
                return PictureKind::of(file, ImageReader(toPath(file)).read()) == kind;
            });
        } catch (const FileError&) {
            return DenoiseOptions(); // Its turn will say what is wrong with it.
        }
    };
}

void Document::copySettingsTo(const QStringList& paths) {
    for (const QString& path : paths) {
        if (path != source_.path) {
            shoot_.change(path, [look = edits_.history().current()](PictureRecord& record) {
                record.history.add(look.withPlacesOf(record.options().value_or(PackedOptions())));
            });
        }
    }
}

void Document::open(const ScenePicture& picture, const std::function<void()>& then) {
    openWith([this, picture, then](const Job& job) {
        const Progress progress = job.progress(tr("Opening"));
        const Source source = readSource(toQString(picture.path), picture.page, progress);
        job.post(
            [this, source, then, input = makeInput(source.picture, AddedDamage::of(picture), picture.mask, progress)] {
                adopt(source, input);
                then();
            });
    });
}

void Document::turnTo(int page, bool composite) {
    openWith(
        [this, before = source_, page, composite, input = input_](const Job& job) {
            const Progress progress = job.progress(tr("Opening"));
            const Source source = turnedTo(before, page, composite, progress);
            // Dust lies on the sensor, so the mask stays.
            job.post([this, source, turned = makeInput(source.picture, input.added, input.mask, progress)] {
                adopt(source, turned);
            });
        },
        Loss::Page);
}

void Document::paste(const QImage& image) {
    openWith([this, image](const Job& job) {
        job.post([this, source = pastedSource(image, job.progress(tr("Opening")))] {
            adopt(source, {.picture = source.picture});
        });
    });
}

void Document::whenAllowed(Loss loss, const std::function<void()>& proceed, std::size_t firstGuard) const {
    if (firstGuard == guards_.size()) {
        proceed();
    } else {
        guards_[firstGuard](loss, [=, this] { whenAllowed(loss, proceed, firstGuard + 1); });
    }
}

void Document::openWith(std::function<void(const Job&)> work, Loss loss) {
    whenAllowed(loss, [this, work = std::move(work), loss] {
        emit opening();
        addedAfterOpening_.reset();
        if (loss > Loss::Page && (retouching() || maskInMaking_)) {
            openingAfterEdits_ = work;
        } else {
            opening_ = true;
            jobs_.start(work);
        }
    });
}

void Document::resumeEdits(const PictureKind& before, const std::pair<DenoiseOptions, PackedOptions>& stored) {
    EditHistory history = edits_.history();
    DenoiseOptions own = edits_.settings().denoise;
    if (!source_.turned) {
        PictureRecord record = source_.path.isEmpty() ? PictureRecord() : shoot_.recordOf(source_.path);
        if (record.follow(source_.stamp)) {
            source_.warnings.push_back(tr("%1 has changed since it was brushed, so the strokes are left out.")
                                           .arg(source_.name)
                                           .toStdString());
        }
        if (const std::optional<PackedOptions> packed = record.options()) {
            own = packed->unpacked(stored.first, stored.second);
            record.history.add(*packed);
        } else {
            own = handedOn(history.current(), [&] { return source_.kind == before; });
            record.history.add(PackedOptions(own));
        }
        history = record.history;
        remember(history);
    }
    // A study or a lesson brings its own mask. That is one more step, which is stored only with the user's next.
    DenoiseOptions shown = own;
    shown.mask = input_.mask;
    shown.strengthMap = ifItFits(own.strengthMap, source_.picture->image());
    history.add(PackedOptions(shown, own, history.current()));
    edits_.resume(std::move(history), std::move(shown));
}

void Document::adopt(Source source, Input input, const std::pair<DenoiseOptions, PackedOptions>& stored) {
    stretched_ = source.turned ? stretched_ : source.needsStretch;
    if (!source.turned || source.fullRanges != source_.fullRanges) {
        ownRanges_.clear();
    }
    opening_ = maskInMaking_ = false;
    const PictureKind before = std::exchange(source_, std::move(source)).kind;
    input_ = std::move(input);
    wanted_ = input_.added;
    pendingEdits_.clear();
    resumeEdits(before, stored);
    emit sourceChanged();
    emit inputChanged();
    if (addedAfterOpening_) {
        setAdded(*std::exchange(addedAfterOpening_, {}));
    }
}

void Document::setAdded(AddedDamage added) {
    if (opening_ || openingAfterEdits_) {
        addedAfterOpening_ = added;
    } else if (hasImage() && (added != input_.added || jobs_.busy())) {
        wanted_ = added;
        remakeInput();
    }
}

void Document::retouch(const Retouch& edit) {
    if (hasImage() && !opening_) {
        pendingEdits_.push_back(edit);
        remakeInput();
    }
}

void Document::remakeInput() {
    maskInMaking_ = edits_.settings().denoise.mask != input_.mask;
    jobs_.start([this, source = source_.picture, added = wanted_, before = edits_.settings().denoise, input = input_,
                 edits = pendingEdits_](const Job& job) {
        const Progress progress = job.progress(edits.empty() ? tr("Adding noise") : tr("Painting"));
        DenoiseOptions after = before;
        for (const Retouch& edit : edits) {
            edit(after, source->image());
        }
        const bool same = added == input.added && after.mask == input.mask;
        job.post([this, same, after, made = same ? input : makeInput(source, added, after.mask, progress)] {
            input_ = made;
            maskInMaking_ = false;
            if (!std::exchange(pendingEdits_, {}).empty()) {
                Settings settings = edits_.settings();
                settings.denoise.mask = after.mask;
                settings.denoise.strengthMap = after.strengthMap;
                edits_.change(settings);
            }
            if (!same) {
                emit inputChanged();
            }
        });
    });
}

void Document::setStretched(bool stretched) {
    if (std::exchange(stretched_, stretched) != stretched) {
        ownRanges_.clear();
        emit displayChanged();
    }
}

void Document::setContrast(DisplayRange range) {
    if (range.white > range.black) {
        ownRanges_ = source_.fullRanges;
        for (DisplayRange& own : ownRanges_) {
            own = {range.black, range.white, own.tint};
        }
    }
    emit displayChanged();
}

void Document::fitContrast() {
    ownRanges_ = stretchedRanges(source_.picture->image());
    for (std::size_t channel = 0; channel < ownRanges_.size(); ++channel) {
        ownRanges_[channel].tint = source_.fullRanges[channel].tint;
    }
    emit displayChanged();
}

} // namespace patchlab::ui
