; One model for every scheduling domain. Times are in minutes.
; Timed initial literals switch (working), (open ?a) and (available ?r) on and off.
; The cpsat backend encodes exactly this file, and refuses a changed copy.
(define (domain llmp-scheduling)
  (:requirements :typing :durative-actions :timed-initial-literals :numeric-fluents :negative-preconditions
                 :disjunctive-preconditions :universal-preconditions :conditional-effects)
  (:types activity resource place)
  (:predicates
    (pending ?a - activity)                    ; it has not begun
    (done ?a - activity)
    (optional ?a - activity)                   ; what it precedes need not wait for it, if it is left out
    (precedes ?a - activity ?b - activity)
    (needs ?a - activity ?r - resource)
    (needs-one ?a - activity)                  ; it also needs one of the resources that can do it
    (can-do ?r - resource ?a - activity)
    (working)                                  ; anything may happen now
    (open ?a - activity)                       ; this activity may run now
    (available ?r - resource)
    (held-at ?a - activity ?p - place)
    (traveller ?r - resource)
    (road ?from - place ?to - place)
    (here ?p - place)                          ; where the traveller is
    (may-leave ?p - place))                    ; a trip leads to an activity, and not straight into another trip
  (:functions
    (length ?a - activity)
    (amount ?a - activity ?r - resource)
    (free ?r - resource)                       ; at first, the capacity
    (distance ?from - place ?to - place)
    (completed))

  (:durative-action do
    :parameters (?a - activity)
    :duration (= ?duration (length ?a))
    :condition (and
      (at start (pending ?a))
      (at start (not (needs-one ?a)))
      (at start (forall (?b - activity) (imply (precedes ?b ?a) (or (done ?b) (and (optional ?b) (pending ?b))))))
      (at start (forall (?b - activity) (imply (precedes ?a ?b) (pending ?b))))
      (at start (forall (?r - resource) (imply (needs ?a ?r) (>= (free ?r) (amount ?a ?r)))))
      (over all (working))
      (over all (open ?a))
      (over all (forall (?r - resource) (imply (needs ?a ?r) (available ?r))))
      (over all (forall (?p - place) (imply (held-at ?a ?p) (here ?p)))))
    :effect (and
      (at start (not (pending ?a)))
      (at start (forall (?r - resource) (when (needs ?a ?r) (decrease (free ?r) (amount ?a ?r)))))
      (at end (forall (?r - resource) (when (needs ?a ?r) (increase (free ?r) (amount ?a ?r)))))
      (at end (forall (?p - place) (when (held-at ?a ?p) (may-leave ?p))))
      (at end (increase (completed) 1))
      (at end (done ?a))))

  (:durative-action do-with
    :parameters (?a - activity ?who - resource)
    :duration (= ?duration (length ?a))
    :condition (and
      (at start (pending ?a))
      (at start (needs-one ?a))
      (at start (can-do ?who ?a))
      (at start (not (needs ?a ?who)))
      (at start (>= (free ?who) 1))
      (over all (available ?who))
      (at start (forall (?b - activity) (imply (precedes ?b ?a) (or (done ?b) (and (optional ?b) (pending ?b))))))
      (at start (forall (?b - activity) (imply (precedes ?a ?b) (pending ?b))))
      (at start (forall (?r - resource) (imply (needs ?a ?r) (>= (free ?r) (amount ?a ?r)))))
      (over all (working))
      (over all (open ?a))
      (over all (forall (?r - resource) (imply (needs ?a ?r) (available ?r))))
      (over all (forall (?p - place) (imply (held-at ?a ?p) (here ?p)))))
    :effect (and
      (at start (not (pending ?a)))
      (at start (decrease (free ?who) 1))
      (at start (forall (?r - resource) (when (needs ?a ?r) (decrease (free ?r) (amount ?a ?r)))))
      (at end (increase (free ?who) 1))
      (at end (forall (?r - resource) (when (needs ?a ?r) (increase (free ?r) (amount ?a ?r)))))
      (at end (forall (?p - place) (when (held-at ?a ?p) (may-leave ?p))))
      (at end (increase (completed) 1))
      (at end (done ?a))))

  (:durative-action travel
    :parameters (?who - resource ?from - place ?to - place)
    :duration (= ?duration (distance ?from ?to))
    :condition (and
      (at start (traveller ?who))
      (at start (road ?from ?to))
      (at start (here ?from))
      (at start (may-leave ?from))
      (at start (>= (free ?who) 1))
      (over all (working))
      (over all (available ?who)))
    :effect (and
      (at start (not (here ?from)))
      (at start (not (may-leave ?from)))
      (at start (decrease (free ?who) 1))
      (at end (increase (free ?who) 1))
      (at end (here ?to)))))
