#pragma once

#include "core/pursuit/supports.h"
#include "core/workflow/phase_diagram.h"
#include "ui/model/run.h"
#include "ui/model/transfer_question.h"
#include "ui/model/trial.h"

#include <list>
#include <mutex>

namespace patchlab::ui {

/// The latest answers, up to a total cost. Any thread may use it.
template <typename Question, typename Answer>
class Memo {
public:
    explicit Memo(std::size_t budget) : budget_(budget) {}

    [[nodiscard]] std::optional<Answer> find(const Question& question) const {
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find(entries_, question, &Entry::question);
        return found != entries_.end() ? std::optional(found->answer) : std::nullopt;
    }

    void store(const Question& question, const Answer& answer, std::size_t cost = 1) {
        const std::scoped_lock lock(mutex_);
        entries_.remove_if([&](const Entry& entry) { return entry.question == question; });
        entries_.push_front({question, answer, cost});
        entries_.remove_if(
            [this, total = std::size_t{0}](const Entry& entry) mutable { return (total += entry.cost) > budget_; });
    }

    void clear() {
        const std::scoped_lock lock(mutex_);
        entries_.clear();
    }

private:
    struct Entry {
        Question question;
        Answer answer;
        std::size_t cost;
    };

    std::size_t budget_;
    mutable std::mutex mutex_;
    std::list<Entry> entries_;
};

/// What has been computed for a lesson's steps, ahead of time or when they were shown.
struct Results {
    Memo<std::pair<SourceKey, RunSettings>, Run> runs{std::size_t{600} << 20U}; ///< By their bytes.
    Memo<std::pair<std::vector<RecoveryOptions>, int>, std::vector<Trial>> trials{6};
    Memo<PhaseDiagram, std::vector<PhaseCell>> phases{32};
    Memo<SupportOptions, SupportResults> supports{32};
    Memo<TransferQuestion, TransferQuestion::Errors> transfers{32};

    void keep(const Source& source, const Run& run) {
        constexpr std::size_t pictures = 4; // Clean, noisy and denoised, each with its smaller copies.
        const History& history = run.record.history;
        runs.store({SourceKey::of(source), run.record.settings}, run,
                   pictures * source.picture->image().samples().size_bytes() +
                       history.iterates().size() * history.latest().dictionary.values().size_bytes());
    }
};

} // namespace patchlab::ui
