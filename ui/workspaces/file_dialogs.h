#pragma once

#include <QFileDialog>

#include <functional>

namespace patchlab::ui {

// The dialogs return at once and call back when the user has chosen. They start in the folder last used.

using PathHandler = std::function<void(const QString&)>;

void askToOpen(QWidget* parent, const QString& title, const QStringList& filters, PathHandler chosen);
void askToOpenSeveral(QWidget* parent, const QString& title, const QStringList& filters,
                      std::function<void(const QStringList&)> chosen);
/// A `start` that does not exist is made, and goes again unless it is chosen.
void askForFolder(QWidget* parent, const QString& title, PathHandler chosen, const QString& start = {});

/// Asks before replacing a file. A name without an extension gets the chosen filter's.
/// `choices`, if given, goes below the dialog's own rows.
void askToSave(QWidget* parent, const QString& title, const QString& suggestedName, const QStringList& filters,
               PathHandler chosen, QWidget* choices = nullptr);

[[nodiscard]] QString readableImagesFilter();
[[nodiscard]] QStringList writableImageFilters(bool withRaw = false);

/// Offers Discard and Cancel, and Save if there is a way to.
void askBeforeLosing(QWidget* parent, const QString& title, const QString& question,
                     const std::function<void()>& discard, const std::function<void()>& save = {});

} // namespace patchlab::ui
