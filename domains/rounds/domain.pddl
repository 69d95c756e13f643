; Vehicles drive between places and make calls there. Times are in minutes, and lengths in metres.
; Timed initial literals switch (on-duty ?v) and (open ?c) on and off.
; (total-cost) is the driving time, plus the worth of each call that is not made.
; The pyvrp backend encodes exactly this file, and refuses a changed copy.
(define (domain llmp-rounds)
  (:requirements :typing :durative-actions :duration-inequalities :timed-initial-literals :numeric-fluents :equality
                 :negative-preconditions :disjunctive-preconditions :universal-preconditions :conditional-effects
                 :derived-predicates)
  (:types vehicle place call measure)
  (:predicates
    (on-duty ?v - vehicle)
    (standing ?v - vehicle ?p - place)
    (idle ?v - vehicle)                        ; it is neither driving nor at a call
    (may-leave ?v - vehicle)                   ; a drive leads to a call or to the end, and not into another drive
    (out ?v - vehicle)                         ; it has begun its round
    (ends-at ?v - vehicle ?p - place)
    (parked ?v - vehicle)
    (open ?c - call)
    (site ?c - call ?p - place)
    (pending ?c - call)
    (made ?c - call)
    (made-by ?c - call ?v - vehicle)
    (follows ?drop - call ?pickup - call)      ; on the same vehicle
    (barred ?v - vehicle ?c - call)
    (blocked ?v - vehicle ?from - place ?to - place)
    (mapped ?p - place)                        ; it has coordinates
    (listed ?from - place ?to - place)         ; between two mapped places, (travel) counts all the same
    (limited ?v - vehicle ?m - measure))
  (:functions
    (travel ?from - place ?to - place)
    (x ?p - place) (y ?p - place) (z ?p - place)
    (speed)                                    ; in metres an hour
    (reach ?v - vehicle)                       ; how far it can get in the time of its present drive
    (service ?c - call)
    (worth ?c - call)
    (capacity ?v - vehicle ?m - measure)
    (brought ?c - call ?m - measure)           ; goods from the depot that the call unloads
    (gained ?c - call ?m - measure)            ; other goods that it loads, or below 0 unloads
    (held ?v - vehicle ?m - measure)           ; those other goods, on board now
    (peak ?v - vehicle ?m - measure)           ; the fullest that it has been, given what it has unloaded so far
    (total-cost))

  (:derived (parked ?v - vehicle)
    (or (not (out ?v)) (forall (?p - place) (imply (ends-at ?v ?p) (standing ?v ?p)))))

  (:durative-action drive
    :parameters (?v - vehicle ?from - place ?to - place)
    :duration (>= ?duration 0)
    :condition (and
      (at start (idle ?v))
      (at start (may-leave ?v))
      (at start (standing ?v ?from))
      (at start (not (= ?from ?to)))
      (at start (not (blocked ?v ?from ?to)))
      (over all (on-duty ?v))
      (at end (imply (or (not (mapped ?from)) (not (mapped ?to)) (listed ?from ?to))
        (>= (reach ?v) (* (travel ?from ?to) (/ (speed) 60)))))
      (at end (imply (and (mapped ?from) (mapped ?to) (not (listed ?from ?to)))
        (>= (* (reach ?v) (reach ?v))
            (+ (* (- (x ?from) (x ?to)) (- (x ?from) (x ?to)))
               (+ (* (- (y ?from) (y ?to)) (- (y ?from) (y ?to)))
                  (* (- (z ?from) (z ?to)) (- (z ?from) (z ?to)))))))))
    :effect (and
      (at start (not (idle ?v)))
      (at start (not (may-leave ?v)))
      (at start (not (standing ?v ?from)))
      (at start (out ?v))
      (at start (assign (reach ?v) (* ?duration (/ (speed) 60))))
      (at end (increase (total-cost) ?duration))
      (at end (standing ?v ?to))
      (at end (idle ?v))))

  ; Goods from the depot have been on board all along, so unloading them raises the peak of the round so far.
  (:durative-action serve
    :parameters (?v - vehicle ?c - call)
    :duration (= ?duration (service ?c))
    :condition (and
      (at start (idle ?v))
      (at start (pending ?c))
      (at start (not (barred ?v ?c)))
      (at start (forall (?p - place) (imply (site ?c ?p) (standing ?v ?p))))
      (at start (forall (?pickup - call) (imply (follows ?c ?pickup) (made-by ?pickup ?v))))
      (at start (forall (?m - measure) (imply (limited ?v ?m)
        (and (<= (+ (peak ?v ?m) (brought ?c ?m)) (capacity ?v ?m))
             (<= (+ (held ?v ?m) (gained ?c ?m)) (capacity ?v ?m))))))
      (over all (on-duty ?v))
      (over all (open ?c)))
    :effect (and
      (at start (not (idle ?v)))
      (at start (not (pending ?c)))
      (at start (out ?v))
      (at start (forall (?m - measure) (and
        (when (limited ?v ?m) (increase (held ?v ?m) (gained ?c ?m)))
        (when (and (limited ?v ?m) (>= (+ (peak ?v ?m) (brought ?c ?m)) (+ (held ?v ?m) (gained ?c ?m))))
          (increase (peak ?v ?m) (brought ?c ?m)))
        (when (and (limited ?v ?m) (< (+ (peak ?v ?m) (brought ?c ?m)) (+ (held ?v ?m) (gained ?c ?m))))
          (assign (peak ?v ?m) (+ (held ?v ?m) (gained ?c ?m)))))))
      (at end (decrease (total-cost) (worth ?c)))
      (at end (made ?c))
      (at end (made-by ?c ?v))
      (at end (may-leave ?v))
      (at end (idle ?v)))))
