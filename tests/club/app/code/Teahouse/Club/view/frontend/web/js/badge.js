define(['uiComponent'], function (Component) {
    'use strict';

    return Component.extend({ defaults: { template: 'Teahouse_Club/badge' } });
});
