; The model for tasks that domain.pddl cannot hold: work that pauses, crews, changeovers, longest waits, lateness and
; cost. Times are in minutes. The cpsat backend encodes exactly this file, and refuses a changed copy.
(define (domain llmp-flexible-scheduling)
  (:requirements :typing :durative-actions :duration-inequalities :timed-initial-literals :numeric-fluents
                 :negative-preconditions :disjunctive-preconditions :universal-preconditions :conditional-effects)
  (:types activity option setup timer - object
          resource crew - option)
  (:constants nobody - crew)                   ; the option of an activity that leaves no choice
  (:predicates
    (pending ?a - activity)                    ; it has not begun
    (paused ?a - activity ?who - option)       ; it keeps its resources meanwhile
    (done ?a - activity)
    (precedes ?a - activity ?b - activity)
    (needs ?a - activity ?r - resource)
    (can-do ?who - option ?a - activity)
    (includes ?who - option ?r - resource)     ; a resource that is an option includes itself
    (may-pause ?a - activity ?who - option)
    (unattended ?a - activity)                 ; it runs outside working hours too
    (starts-on-mark ?a - activity)
    ; Timed initial literals switch these.
    (working)
    (open ?a - activity)
    (may-start ?a - activity)
    (available ?r - resource)
    (on-the-mark)                              ; the first second of each hour, half hour or quarter
    (in-time ?t - timer)
    (out-of-days)                              ; hours that repeat were laid out no further than this
    ; Changeovers, and rests, which are changeovers from a setup to itself.
    (set-up-as ?a - activity ?r - resource ?s - setup)
    (slow-change ?r - resource ?from - setup ?to - setup)
    (left-in ?r - resource ?s - setup)
    (ready-for ?r - resource ?s - setup)
    ; PDDL has no clock to read. A timer has to span the time that it measures, so it lasts at least as long.
    (from-end-of ?t - timer ?a - activity)
    (to-start-of ?t - timer ?a - activity)
    (to-end-of ?t - timer ?a - activity)
    (ahead-of ?t - timer ?a - activity)        ; this one has to fit before the activity, so it lasts at most as long
    (measured ?t - timer))
  (:functions
    (left ?a - activity ?who - option)         ; at first, the length
    (amount ?a - activity ?r - resource)
    (free ?r - resource)                       ; at first, the capacity
    (size ?r - resource)                       ; of equally good choices, the smallest is taken
    (hourly ?a - activity ?who - option)
    (price ?a - activity ?who - option)
    (changeover ?r - resource ?from - setup ?to - setup)
    (longest ?t - timer)
    (grace ?t - timer)                         ; so much of it does not count
    (rate ?t - timer)
    (score))

  ; The whole of an activity, or one piece of it.
  (:durative-action work
    :parameters (?a - activity ?who - option)
    :duration (and (>= ?duration 0) (<= ?duration (left ?a ?who)))
    :condition (and
      (at start (can-do ?who ?a))
      (at start (or (pending ?a) (paused ?a ?who)))
      (at start (imply (pending ?a) (and
        (may-start ?a)
        (imply (starts-on-mark ?a) (on-the-mark))
        (forall (?b - activity) (imply (precedes ?b ?a) (done ?b)))
        (forall (?r - resource) (imply (needs ?a ?r) (>= (free ?r) (amount ?a ?r))))
        (forall (?r - resource) (imply (includes ?who ?r) (>= (free ?r) 1)))
        (forall (?r - resource ?from ?to - setup)
          (imply (and (set-up-as ?a ?r ?to) (left-in ?r ?from) (slow-change ?r ?from ?to))
                 (or (ready-for ?r ?to) (and (not (needs ?a ?r)) (not (includes ?who ?r)))))))))
      (over all (or (working) (unattended ?a)))
      (over all (open ?a))
      (over all (forall (?r - resource) (imply (needs ?a ?r) (available ?r))))
      (over all (forall (?r - resource) (imply (includes ?who ?r) (available ?r))))
      (at end (or (may-pause ?a ?who) (<= (left ?a ?who) 0))))
    :effect (and
      (at start (not (pending ?a)))
      (at start (not (paused ?a ?who)))
      (at start (decrease (left ?a ?who) ?duration))
      (at start (increase (score) (* (/ ?duration 60) (hourly ?a ?who))))
      (at start (when (pending ?a) (increase (score) (price ?a ?who))))
      (at start (forall (?r - resource) (when (and (needs ?a ?r) (pending ?a)) (decrease (free ?r) (amount ?a ?r)))))
      (at start (forall (?r - resource) (when (and (includes ?who ?r) (pending ?a)) (decrease (free ?r) 1))))
      (at start (forall (?r - resource ?s - setup)
        (when (and (left-in ?r ?s) (or (needs ?a ?r) (includes ?who ?r))) (not (left-in ?r ?s)))))
      (at start (forall (?r - resource ?s - setup)
        (when (and (ready-for ?r ?s) (or (needs ?a ?r) (includes ?who ?r))) (not (ready-for ?r ?s)))))
      (at end (when (> (left ?a ?who) 0) (paused ?a ?who)))
      (at end (when (<= (left ?a ?who) 0) (done ?a)))
      (at end (forall (?r - resource)
        (when (and (needs ?a ?r) (<= (left ?a ?who) 0)) (increase (free ?r) (amount ?a ?r)))))
      (at end (forall (?r - resource) (when (and (includes ?who ?r) (<= (left ?a ?who) 0)) (increase (free ?r) 1))))
      (at end (forall (?r - resource ?s - setup)
        (when (and (set-up-as ?a ?r ?s) (or (needs ?a ?r) (includes ?who ?r))) (left-in ?r ?s))))))

  (:durative-action change-over
    :parameters (?r - resource ?from - setup ?to - setup)
    :duration (= ?duration (changeover ?r ?from ?to))
    :condition (and
      (at start (slow-change ?r ?from ?to))
      (at start (left-in ?r ?from))
      (at start (>= (free ?r) 1)))
    :effect (and
      (at start (decrease (free ?r) 1))
      (at end (increase (free ?r) 1))
      (at end (ready-for ?r ?to))))

  (:durative-action measure
    :parameters (?t - timer)
    :duration (and (>= ?duration (grace ?t)) (<= ?duration (longest ?t)))
    :condition (and
      (at start (in-time ?t))
      (at start (forall (?a - activity) (imply (from-end-of ?t ?a) (not (done ?a)))))
      (at end (not (measured ?t)))
      (at end (forall (?a - activity) (imply (to-start-of ?t ?a) (not (pending ?a)))))
      (at end (forall (?a - activity) (imply (to-end-of ?t ?a) (done ?a))))
      (at end (forall (?a - activity) (imply (ahead-of ?t ?a) (pending ?a)))))
    :effect (and
      (at end (measured ?t))
      (at end (increase (score) (* (rate ?t) (- ?duration (grace ?t))))))))
