graph [ directed 1 # note
node [ id 1 label "a&#235;&quot;" g [ x 1 ] ]
node [ id 2 label "b" state 1 ]
edge [ source 1 target 2 weight 1.5 ] ]
