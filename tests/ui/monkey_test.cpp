#include "core/noise/add_noise.h"
#include "core/support/random.h"
#include "tests/support/window_driver.h"
#include "ui/views/image_view.h"
#include "ui/views/mosaic_view.h"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QSlider>
#include <QSpinBox>

#include <malloc.h>

using namespace patchlab;
using namespace patchlab::fixtures;
using namespace patchlab::ui;

namespace {

/// Does whatever the window allows, at random.
class Monkey {
public:
    explicit Monkey(int seed) : random_(seed, Stream::Start) {
        files_ << store(greyPhoto(64), user_.path("grey.png"))
               << store(addNoise(colourPhoto(48), 20), user_.path("colour.tif"))
               << store(greyPhoto(5), user_.path("tiny.png"))
               << store(drawn(30, 30, [](int, int) { return 7; }), user_.path("flat.png"))
               << storeFilm(greyPhoto(32), 3, user_.path("film.tif")) << storeBytes("text", user_.path("broken.png"));
        user_.type("patches", "2000");
        Document& document = user_.window->shell().document;
        QObject::connect(&document, &Document::sourceChanged, [this] { losses += atStake_ ? 1 : 0; });
    }

    void act() {
        const std::array moves{&Monkey::pressButton, &Monkey::pressButton, &Monkey::triggerAction,
                               &Monkey::scrub,       &Monkey::clickView,   &Monkey::changeSetting,
                               &Monkey::open,        &Monkey::run,         &Monkey::wait,
                               &Monkey::dragInView,  &Monkey::pin};
        (this->*moves.at(below(moves.size())))();
        answerMenu();
        answerDialogs();
        QTest::qWait(0);
        // What is made while a picture is on its way comes after any question.
        Document& document = user_.window->shell().document;
        const bool settled = !document.jobs().busy();
        atStake_ = (settled || atStake_) && user_.window->explore().runs().hasUnsavedPinned();
    }

    /// How often pinned runs went with their picture though nobody had agreed, and how often that was asked.
    int losses = 0;
    int questions = 0;

    [[nodiscard]] const WindowDriver& user() const { return user_; }

private:
    int below(std::int64_t count) { return static_cast<int>(random_.below(count)); }

    template <typename Widget>
    Widget* anyUsable() {
        QList<Widget*> widgets = user_.window->findChildren<Widget*>();
        widgets.removeIf([](const Widget* widget) { return !widget->isVisible() || !widget->isEnabled(); });
        return widgets.value(below(widgets.size()));
    }

    void pressButton() { anyUsable<QAbstractButton>()->click(); }
    void run() { user_.trigger("runAction"); }
    void pin() {
        if (auto& button = user_.find<QAbstractButton>("pin"); button.isVisible() && !button.isChecked()) {
            button.click();
        }
    }
    void wait() { QTest::qWait(below(60)); }
    void open() {
        if (below(6) == 0) {
            user_.window->open(files_[below(files_.size())]);
        }
    }

    void triggerAction() {
        const QList<QAction*> actions = user_.window->findChildren<QAction*>();
        if (QAction* action = actions[below(actions.size())];
            !action->objectName().isEmpty() && action->objectName() != "quit") {
            action->trigger();
        }
    }

    void scrub() {
        if (auto* slider = anyUsable<QSlider>()) {
            slider->setValue(below(slider->maximum() + 1));
        }
    }

    void clickView() {
        if (QWidget* view = below(2) == 0 ? static_cast<QWidget*>(anyUsable<ImageView>()) : anyUsable<MosaicView>()) {
            QTest::mouseClick(view, Qt::LeftButton, {}, {below(view->width()), below(view->height())});
            QTest::keyClick(view, std::array{Qt::Key_Left, Qt::Key_Down, Qt::Key_Return}.at(below(3)));
        }
    }

    /// Boxes, lines and brush strokes, which may end outside the view.
    void dragInView() {
        if (auto* view = anyUsable<ImageView>()) {
            const QPoint end(below(view->width() + 40) - 20, below(view->height() + 40) - 20);
            QTest::mousePress(view, Qt::LeftButton, {}, {below(view->width()), below(view->height())});
            QTest::mouseMove(view, end);
            QTest::mouseRelease(view, Qt::LeftButton, {}, end);
        }
    }

    void answerMenu() {
        if (auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget())) {
            menu->actions().at(below(menu->actions().size()))->trigger();
            menu->close();
        }
    }

    void changeSetting() {
        if (auto* box = anyUsable<QComboBox>(); box != nullptr && below(2) == 0) {
            box->setCurrentIndex(below(box->count()));
        } else if (auto* number = anyUsable<QAbstractSpinBox>()) {
            number->stepBy(below(9) - 4);
        }
    }

    void answerDialogs() {
        for (QDialog* dialog : user_.window->findChildren<QDialog*>()) {
            const auto* chooser = qobject_cast<QFileDialog*>(dialog);
            if (dialog->isVisible() && chooser != nullptr && chooser->acceptMode() == QFileDialog::AcceptSave) {
                files_ << user_.path(QString("%1.%2").arg(files_.size()).arg(chooser->defaultSuffix()));
                user_.answerDialog(files_.last());
            } else if (const auto* box = qobject_cast<QMessageBox*>(dialog);
                       dialog->isVisible() && box != nullptr && box->button(QMessageBox::Discard) != nullptr) {
                ++questions;
                const bool agreed = below(2) == 0;
                atStake_ = atStake_ && !(agreed && box->text().contains("runs"));
                box->button(agreed ? QMessageBox::Discard : QMessageBox::Cancel)->click();
            } else if (dialog->isVisible()) {
                dialog->reject();
            }
        }
    }

    Random random_;
    WindowDriver user_{SampleSources()}; // With no samples, there is nothing to download.
    QStringList files_;
    bool atStake_ = false;
};

} // namespace

class MonkeyTest : public QObject {
    Q_OBJECT

private slots:
    /// Windows are closed in the middle of their work, and must give their memory back.
    void thousandsOfActionsNeitherCrashNorHangNorLeakNorLose() {
        std::vector<double> megabytesInUse;
        int questions = 0;
        for (int seed = 0; seed < 8; ++seed) {
            {
                Monkey monkey(seed);
                monkey.user().open(greyPhoto(64));
                monkey.user().switchTo(seed % 2 == 0 ? "Explore" : "Denoise");
                for (int action = 0; action < 400; ++action) {
                    monkey.act();
                }
                QCOMPARE(monkey.losses, 0);
                questions += monkey.questions;
                monkey.user().window->close();
            }
            QTest::qWait(10);
            megabytesInUse.push_back(static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd) / 1e6);
        }
        QCOMPARE_GT(questions, 0);
        QCOMPARE_LT(megabytesInUse.back(), megabytesInUse[2] + 12);
    }
};

QTEST_MAIN(MonkeyTest)
#include "monkey_test.moc"
