(define (problem task)
  (:domain delivery)
  (:objects
    foyer workshop store-room zoes-office - room
    pip - robot
    drill glue - item
    load0 load1 load2 - load)
  (:init
    (can-add pip load0 load1)
    (can-add pip load1 load2)
    (door foyer store-room)
    (door foyer workshop)
    (door store-room foyer)
    (door store-room zoes-office)
    (door workshop foyer)
    (door zoes-office store-room)
    (has-load pip load0)
    (item-at drill workshop)
    (item-at glue workshop)
    (robot-at pip foyer))
  (:goal (and (robot-at pip foyer) (item-at drill zoes-office) (item-at glue zoes-office))))
