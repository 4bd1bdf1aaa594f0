#include "core/support/random.h"
#include "tests/ui/denoise_fixture.h"
#include "ui/model/paths.h"

#include <QListView>
#include <QTreeView>

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

/// Works through a folder at random, and keeps its own notes of how it left each picture.
class ShootMonkeyTest : public DenoiseFixture {
    Q_OBJECT

    int below(int count) { return static_cast<int>(random_.below(count)); }
    [[nodiscard]] Document& document() const { return user_->window->shell().document; }
    [[nodiscard]] DenoiseOptions options() const { return document().edits().settings().denoise; }
    void settle() const {
        user_->waitUntil([this] { return !document().jobs().busy(); });
    }

    void note() {
        settle();
        left_[document().source().path] = options();
    }

    void visit(const QString& path) {
        user_->window->openAsAsked(path);
        settle();
        QCOMPARE(document().source().path, path);
        QVERIFY(!left_.contains(path) || left_.at(path) == options());
        QVERIFY(left_.contains(path) || (!options().mask.any() && options().strengthMap.empty()));
        note();
    }

    void openAny() { visit(pictures_[below(static_cast<int>(pictures_.size()))]); }

    void slide() {
        user_->find<QSlider>(below(2) == 0 ? "strengthSlider" : "keep-grainSlider").setValue(4 + below(16));
        note();
    }

    void paint() {
        user_->type("strengthBrushSize", "12");
        user_->find<QToolButton>(std::array{"denoiseBrush", "spareBrush", "cleanBrush"}.at(below(3))).setChecked(true);
        user_->drag("splitView", {below(40), below(40)}, {below(40), below(40)});
        note();
    }

    void undoOrRedo() {
        user_->find<QToolButton>(below(3) == 0 ? "redo" : "undo").click();
        note();
    }

    void queueSome() {
        user_->find<QToolButton>("filmstripToggle").setChecked(true);
        auto& strip = user_->find<QListView>("filmstrip");
        user_->waitUntil([&] { return strip.model()->rowCount() == pictures_.size(); });
        const int row = below(static_cast<int>(pictures_.size()));
        strip.selectionModel()->select(strip.model()->index(row, 0), QItemSelectionModel::ClearAndSelect);
        user_->click("queueSelection");
        queued_ << pictures_[row];
    }

    /// It is edited while it runs.
    void startTheQueue() {
        user_->waitUntilIdle();
        const QAbstractItemModel& rows = *user_->find<QTreeView>("batchTable").model();
        QCOMPARE_GE(rows.rowCount(), queued_.size());
        if (rows.rowCount() == 0) {
            return;
        }
        user_->find<QCheckBox>("redoBatch").setChecked(true);
        user_->click("startBatch");
        user_->answerDialog(user_->path("out"));
        below(2) == 0 ? slide() : paint();
        user_->waitUntilIdle();
        QVERIFY(document().shoot().flush());
        QCoreApplication::processEvents();
        queued_.clear();
        for (int row = 0; row < rows.rowCount(); ++row) {
            const QString name = rows.index(row, 0).data().toString();
            const bool done = rows.index(row, 1).data() == "Done";
            QVERIFY(done || rows.index(row, 1).data() == "Changed since");
            visit(user_->path(name));
            user_->waitUntilIdle();
            QVERIFY(!done ||
                    largestDifference(load(user_->path("out/" + name)), denoiser().whole().denoised->image()) < 1e-3);
            compared_ += done ? 1 : 0;
        }
    }

    void quit() {
        QVERIFY(user_->window->close());
        user_->restart();
        openAny();
    }

    /// The next window gets the files as they were while this one ran.
    void beKilled() {
        const std::filesystem::path data = toPath(user_->path(".data"));
        const std::filesystem::path frozen = toPath(user_->path(".frozen"));
        const auto isStored = [&](const auto& picture) {
            const PictureRecord record = readPictureRecord(recordPath(data / "patchlab/shoots", toPath(picture.first)));
            return record.options() == PackedOptions(picture.second);
        };
        user_->waitUntil([&] {
            return std::ranges::all_of(left_, isStored) &&
                   std::ssize(document().shoot().queue().inputs) >= queued_.size();
        });
        std::filesystem::rename(data, frozen);
        user_->window.reset();
        std::filesystem::remove_all(data);
        std::filesystem::rename(frozen, data);
        user_->restart();
        openAny();
    }

    Random random_{0, Stream::Start};
    QStringList pictures_;
    std::map<QString, DenoiseOptions> left_;
    QSet<QString> queued_;
    int compared_ = 0;

private slots:
    void everySavedFileIsWhatItsViewShowsAndNothingIsLost() {
        using Self = ShootMonkeyTest;
        const std::array moves{&Self::openAny,   &Self::openAny,       &Self::slide,      &Self::slide,
                               &Self::paint,     &Self::paint,         &Self::undoOrRedo, &Self::queueSome,
                               &Self::queueSome, &Self::startTheQueue, &Self::quit,       &Self::beKilled};
        user_ = std::make_unique<WindowDriver>();
        QDir(user_->folder.path()).mkdir("out");
        for (int index = 0; index < 5; ++index) {
            Image image = addNoise(index % 2 == 0 ? greyPhoto(48) : colourPhoto(48), 10 + index);
            image.info().sampleType = SampleType::Float;
            pictures_ << store(image, user_->path(QString("%1.tif").arg(index)));
        }
        openAny();
        for (int move = 0; move < 150 && !QTest::currentTestFailed(); ++move) {
            (this->*moves.at(below(moves.size())))();
        }
        QCOMPARE_GT(compared_, 8);
        user_.reset();
    }
};

QTEST_MAIN(ShootMonkeyTest)
#include "shoot_monkey_test.moc"
