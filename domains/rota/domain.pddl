; People work slots: a slot is one shift on one day. Times are in minutes, and days count from 1.
; Timed initial literals switch (running ?s) on for just the slot's hours.
; (total-cost) starts as the cost of the empty rota, and each step adds the difference that it makes.
; The cpsat backend encodes exactly this file, and refuses a changed copy.
(define (domain llmp-rota)
  (:requirements :typing :durative-actions :timed-initial-literals :numeric-fluents :negative-preconditions
                 :disjunctive-preconditions :universal-preconditions :conditional-effects :derived-predicates)
  (:types person slot skill need tally wish)
  (:constants anyone - skill)
  (:predicates
    (running ?s - slot)
    (worked ?p - person ?s - slot)
    (barred ?p - person ?s - slot)
    (bars ?s - slot ?later - slot)             ; nobody works both
    (apart ?p - person ?q - person)            ; they never work one slot
    (has ?p - person ?k - skill)
    (asks ?s - slot ?k - skill ?n - need)      ; the need counts the slot's people who have the skill
    (counts ?t - tally ?s - slot)              ; a tally adds up someone's slots: hours in a week, nights in all, ...
    (keeps ?p - person ?t - tally)
    (shares ?p - person ?t - tally)            ; it costs to be far from a fair share of it
    (contracted ?p - person)
    (touches ?p - person ?s - slot ?w - wish)
    (covered ?n - need)
    (in-order ?p - person))
  (:functions
    (day ?s - slot) (begins ?s - slot) (length ?s - slot)
    (weekend ?s - slot)                        ; which one, from 1; or 0
    (days)
    (staffed ?n - need) (fewest ?n - need) (wanted ?n - need) (most ?n - need)
    (short-cost) (extra-cost)                  ; for each person below or above what is wanted
    (amount ?t - tally ?s - slot)
    (total ?p - person ?t - tally) (floor ?p - person ?t - tally) (ceiling ?p - person ?t - tally)
    (low-share ?p - person ?t - tally) (high-share ?p - person ?t - tally)
    (contract ?p - person) (minutes ?p - person)
    (rest ?p - person) (rested-at ?p - person)
    (last-day ?p - person)                     ; the last that they worked, or 0
    (run ?p - person)                          ; working days in a row, up to that one
    (longest-run ?p - person) (shortest-run ?p - person) (shortest-break ?p - person)
    (last-weekend ?p - person) (weekends ?p - person) (most-weekends ?p - person)
    (price ?w - wish)                          ; below 0 for a wish to work
    (total-cost))

  (:derived (covered ?n - need) (>= (staffed ?n) (fewest ?n)))

  ; A run or a break that touches either end of the rota may go on beyond it, so it is never too short.
  (:derived (in-order ?p - person)
    (and (or (>= (run ?p) (shortest-run ?p)) (= (run ?p) (last-day ?p)) (= (last-day ?p) (days)))
         (forall (?t - tally) (imply (keeps ?p ?t) (>= (total ?p ?t) (floor ?p ?t))))))

  (:durative-action work
    :parameters (?p - person ?s - slot)
    :duration (= ?duration (length ?s))
    :condition (and
      (over all (running ?s))
      (at start (not (barred ?p ?s)))
      (at start (> (day ?s) (last-day ?p)))
      (at start (>= (begins ?s) (rested-at ?p)))
      (at start (forall (?r - slot) (imply (bars ?r ?s) (not (worked ?p ?r)))))
      (at start (forall (?q - person) (imply (apart ?p ?q) (not (worked ?q ?s)))))
      (at start (forall (?k - skill ?n - need)
        (imply (and (asks ?s ?k ?n) (has ?p ?k)) (< (staffed ?n) (most ?n)))))
      (at start (forall (?t - tally)
        (imply (and (counts ?t ?s) (keeps ?p ?t)) (<= (+ (total ?p ?t) (amount ?t ?s)) (ceiling ?p ?t)))))
      (at start (>= (longest-run ?p) 1))
      (at start (imply (= (day ?s) (+ (last-day ?p) 1)) (< (run ?p) (longest-run ?p))))
      (at start (imply (and (> (day ?s) (+ (last-day ?p) 1)) (> (last-day ?p) 0))
        (and (> (day ?s) (+ (last-day ?p) (shortest-break ?p)))
             (or (>= (run ?p) (shortest-run ?p)) (= (run ?p) (last-day ?p))))))
      (at start (imply (> (weekend ?s) (last-weekend ?p)) (< (weekends ?p) (most-weekends ?p)))))
    :effect (and
      (at start (worked ?p ?s))
      (at start (assign (last-day ?p) (day ?s)))
      (at start (assign (rested-at ?p) (+ (+ (begins ?s) (length ?s)) (rest ?p))))
      (at start (when (= (day ?s) (+ (last-day ?p) 1)) (increase (run ?p) 1)))
      (at start (when (> (day ?s) (+ (last-day ?p) 1)) (assign (run ?p) 1)))
      (at start (when (> (weekend ?s) (last-weekend ?p))
        (and (increase (weekends ?p) 1) (assign (last-weekend ?p) (weekend ?s)))))
      (at start (forall (?k - skill ?n - need) (and
        (when (and (asks ?s ?k ?n) (has ?p ?k)) (increase (staffed ?n) 1))
        (when (and (asks ?s ?k ?n) (has ?p ?k) (< (staffed ?n) (wanted ?n))) (decrease (total-cost) (short-cost))))))
      (at start (forall (?n - need)
        (when (and (asks ?s anyone ?n) (>= (staffed ?n) (wanted ?n))) (increase (total-cost) (extra-cost)))))
      (at start (forall (?w - wish) (when (touches ?p ?s ?w) (increase (total-cost) (price ?w)))))
      ; Outside a fair share, the first shift costs 0.1, the second 0.2 more, and so on.
      (at start (forall (?t - tally) (and
        (when (and (counts ?t ?s) (keeps ?p ?t)) (increase (total ?p ?t) (amount ?t ?s)))
        (when (and (counts ?t ?s) (shares ?p ?t) (< (total ?p ?t) (low-share ?p ?t)))
          (decrease (total-cost) (/ (- (low-share ?p ?t) (total ?p ?t)) 10)))
        (when (and (counts ?t ?s) (shares ?p ?t) (>= (total ?p ?t) (high-share ?p ?t)))
          (increase (total-cost) (/ (- (+ (total ?p ?t) 1) (high-share ?p ?t)) 10))))))
      ; Each hour under or over a contract costs 1: the old distance goes, and the new one comes.
      (at start (increase (minutes ?p) (length ?s)))
      (at start (when (and (contracted ?p) (< (minutes ?p) (contract ?p)))
        (decrease (total-cost) (/ (- (contract ?p) (minutes ?p)) 60))))
      (at start (when (and (contracted ?p) (> (minutes ?p) (contract ?p)))
        (decrease (total-cost) (/ (- (minutes ?p) (contract ?p)) 60))))
      (at start (when (and (contracted ?p) (< (+ (minutes ?p) (length ?s)) (contract ?p)))
        (increase (total-cost) (/ (- (contract ?p) (+ (minutes ?p) (length ?s))) 60))))
      (at start (when (and (contracted ?p) (> (+ (minutes ?p) (length ?s)) (contract ?p)))
        (increase (total-cost) (/ (- (+ (minutes ?p) (length ?s)) (contract ?p)) 60)))))))
