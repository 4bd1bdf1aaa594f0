#pragma once

#include "core/noise/add_noise.h"
#include "tests/support/spoiling.h"
#include "tests/support/window_driver.h"
#include "ui/workspaces/denoise/denoise_workspace.h"

#include <QApplication>
#include <QClipboard>

namespace patchlab::fixtures {

/// The Denoise workspace with a noisy picture in it.
class DenoiseFixture : public QObject {
protected:
    void openShot() {
        user_ = std::make_unique<WindowDriver>();
        Image image = addNoise(mapped(colourPhoto(64), [](double value) { return 100 + value / 8; }), 10);
        image.info().sampleType = SampleType::UInt8;
        user_->drop({store(image, user_->path("shot9.tif"))});
        user_->waitUntilIdle();
        QVERIFY(view().isVisible()); // A first picture opens in Denoise.
    }

    const ui::Denoiser& denoiser() const { return user_->window->findChild<ui::DenoiseWorkspace*>()->denoiser(); }
    ui::SplitView& view() const { return user_->find<ui::SplitView>("splitView"); }

    void answer(const QString& name) const {
        user_->answerDialog(user_->path(name));
        user_->waitUntilIdle();
    }

    void verifyTheCommandRepeatsSaving(const QString& name) const {
        user_->waitUntilIdle();
        user_->click("save");
        answer(name);
        user_->trigger("copyCommand");
        QStringList words = QApplication::clipboard()->text().split(' ').mid(1);
        QCOMPARE(runCli(user_->folder.path(), words << "--overwrite").status, 0);
        QFile saved(user_->path(name));
        QFile repeated(words[3]);
        QVERIFY(saved.open(QIODevice::ReadOnly) && repeated.open(QIODevice::ReadOnly));
        QVERIFY(saved.readAll() == repeated.readAll());
        repeated.remove();
    }

    std::unique_ptr<WindowDriver> user_;
};

} // namespace patchlab::fixtures
