#pragma once

#include "ui/model/samples.h"
#include "ui/workspaces/workspace.h"

#include <QMenu>

namespace patchlab::ui {

/// Lists the samples, and offers to download those that are not there.
class SamplesMenu : public QMenu {
    Q_OBJECT

public:
    SamplesMenu(const Shell& shell, SampleSources sources, QWidget* parent);

    /// Opens the sample that the lesson uses.
    void openFirst(double addedSigma = 0, double erasedShare = 0);

private:
    void refill();
    void openSample(const QString& path);
    void offer(const RemoteSample& sample);

    Shell shell_;
    SampleSources sources_;
    JobRunner downloads_;
};

/// An ampersand in a file name would become a mnemonic.
[[nodiscard]] inline QString asMenuText(QString text) {
    return text.replace("&", "&&");
}

} // namespace patchlab::ui
