<?xml version="1.0"?>
<config>
    <consumer name="tea.brewer" handler="Rival\Second\Worker::execute"/>
</config>
