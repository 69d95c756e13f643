; A tour that stays once in each city. Times are in minutes, and a step lasts whole days.
; Timed initial literals move (today ?d) on at each midnight.
; The cpsat backend encodes exactly this file, and refuses a changed copy.
(define (domain llmp-trip)
  (:requirements :typing :durative-actions :timed-initial-literals :numeric-fluents :negative-preconditions
                 :disjunctive-preconditions :quantified-preconditions :conditional-effects :derived-predicates)
  (:types city day event)
  (:constants outset - city)                   ; where a trip begins that has no journey to its first city
  (:predicates
    (today ?d - day)
    (here ?c - city)
    (link ?from - city ?to - city)             ; a direct connection
    (pending ?c - city)                        ; its stay is still to come
    (visited ?c - city)
    (home ?c - city)                           ; the trip may end with a journey to it
    (barred ?c - city ?d - day)
    (ruled-out ?from - city ?to - city ?first - day ?last - day)
    (suits ?e - event ?c - city ?d - day)      ; being there on any one such day is enough
    (attended ?e - event)
    (ended)
    (long-enough))
  (:functions
    (number ?d - day)                          ; from 1
    (shortest ?c - city) (longest ?c - city)   ; in days
    (overlap)                                  ; 1 if a travel day counts for both cities, or else 0
    (arrival)                                  ; the day on which the next stay begins
    (days-used)
    (fewest-days)
    (fare ?from - city ?to - city)
    (total-cost))

  (:derived (long-enough) (>= (days-used) (fewest-days)))

  (:durative-action stay
    :parameters (?from - city ?to - city ?first - day ?last - day)
    :duration (= ?duration (* 1440 (+ 1 (- (number ?last) (number ?first)))))
    :condition (and
      (at start (here ?from))
      (at start (link ?from ?to))
      (at start (pending ?to))
      (at start (not (ruled-out ?from ?to ?first ?last)))
      (at start (today ?first))
      (at end (today ?last))
      (at start (= (number ?first) (arrival)))
      (at start (>= (+ 1 (- (number ?last) (number ?first))) (shortest ?to)))
      (at start (<= (+ 1 (- (number ?last) (number ?first))) (longest ?to)))
      (at start (forall (?d - day)
        (imply (barred ?to ?d) (or (< (number ?d) (number ?first)) (> (number ?d) (number ?last)))))))
    :effect (and
      (at start (not (here ?from)))
      (at start (here ?to))
      (at start (not (pending ?to)))
      (at start (assign (arrival) (- (+ (number ?last) 1) (overlap))))
      (at start (assign (days-used) (number ?last)))
      (at start (increase (total-cost) (fare ?from ?to)))
      (at end (visited ?to))
      (at end (forall (?e - event ?d - day)
        (when (and (suits ?e ?to ?d) (>= (number ?d) (number ?first)) (<= (number ?d) (number ?last)))
          (attended ?e))))))

  (:durative-action return
    :parameters (?from - city ?to - city ?day - day)
    :duration (= ?duration 1440)
    :condition (and
      (at start (here ?from))
      (at start (link ?from ?to))
      (at start (home ?to))
      (at start (not (ended)))
      (at start (not (ruled-out ?from ?to ?day ?day)))
      (at start (not (barred ?to ?day)))
      (at start (forall (?c - city) (not (pending ?c))))
      (at start (= (number ?day) (days-used)))
      (at start (today ?day))
      (at end (today ?day)))
    :effect (and
      (at start (not (here ?from)))
      (at start (here ?to))
      (at start (ended))
      (at start (increase (total-cost) (fare ?from ?to))))))
