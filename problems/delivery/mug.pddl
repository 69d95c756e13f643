(define (problem task)
  (:domain delivery)
  (:objects
    hall - room
    mug - item
    kitchen study - room
    the-robot - robot
    load0 load1 - load)
  (:init
    (can-add the-robot load0 load1)
    (door hall kitchen)
    (door hall study)
    (door kitchen hall)
    (door kitchen study)
    (door study hall)
    (door study kitchen)
    (has-load the-robot load0)
    (item-at mug kitchen)
    (robot-at the-robot hall))
  (:goal (and (item-at mug study))))
